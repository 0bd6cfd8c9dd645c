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

// Configured comes first, and again before each run and after a model change.
type Configured struct {
	Host  Host         `json:"host"`
	Model ModelRef     `json:"model"`
	Pi    PiSettings   `json:"pi"`
	Files []ConfigFile `json:"files"`
	// Tools, Commands and Packages name Pi's active tools, its slash commands and the packages it loads.
	Tools    []string `json:"tools"`
	Commands []string `json:"commands"`
	Packages []string `json:"packages"`
	// Prices and CacheLifetimeMs are the model's, as far as Pi's catalogue has them.
	Prices          Prices `json:"prices"`
	CacheLifetimeMs int64  `json:"cacheLifetimeMs,omitempty"`
}

func (Configured) isEvent() {}

// Host says what this Pi can do.
type Host struct {
	// Drafts says that a compaction can be committed at a turn's end.
	Drafts bool `json:"drafts"`
	// LowersWindow says that LowerWindow works on the active model. Pi ignores a virtual model's own window.
	LowersWindow bool `json:"lowersWindow"`
	// Bills says that the host adds each summary's usage to Pi's totals itself.
	Bills bool `json:"bills"`
	// UI says that someone sees notices and the footer.
	UI bool `json:"ui"`
}

// PiSettings are Pi's own compaction settings for the active model.
type PiSettings struct {
	Enabled          bool `json:"enabled"`
	ReserveTokens    int  `json:"reserveTokens"`
	KeepRecentTokens int  `json:"keepRecentTokens"`
}

// FindModel looks a model up. The host owes one ModelFound.
type FindModel struct {
	Model ModelRef `json:"model"`
}

func (FindModel) isAction() {}

// ModelFound answers FindModel.
type ModelFound struct {
	Model      ModelRef `json:"model"`
	Known      bool     `json:"known"`
	Authorized bool     `json:"authorized"`
	Window     int      `json:"window"`
	Prices     Prices   `json:"prices"`
}

func (ModelFound) isEvent() {}
