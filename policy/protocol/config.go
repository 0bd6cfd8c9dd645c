package protocol

// ConfigFormat names a kind of configuration file.
type ConfigFormat string

// The formats.
const (
	OwnConfig    ConfigFormat = "own"    // auto-compact.json
	DoomPiConfig ConfigFormat = "doompi" // DoomPi's config.yaml
)

// ConfigFile is a configuration file as the host found it. The host leaves out missing and untrusted files.
type ConfigFile struct {
	Path   string       `json:"path"`
	Format ConfigFormat `json:"format"`
	// Project says that the file came with the project, so the user may not have written it.
	Project bool  `json:"project"`
	Size    int64 `json:"size"`
	// Data is absent when the file is too large to read, or when reading failed with Error.
	Data  []byte `json:"data,omitempty"`
	Error string `json:"error,omitempty"`
}
