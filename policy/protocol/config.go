package protocol

// ConfigFormat names a kind of configuration file.
type ConfigFormat string

// The formats.
const (
	OwnConfig    ConfigFormat = "own"      // auto-compact.json
	DoomPiConfig ConfigFormat = "doompi"   // DoomPi's config.yaml
	Consents     ConfigFormat = "consents" // the user's answers to AskConsent, which are never a project's file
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
	// Refusal is what the host's check of the file has found. The machine then leaves Data alone.
	Refusal *Refusal `json:"refusal,omitempty"`
}

// Refusal is why a whole file is ignored, and the line at which that became clear, if there is one.
type Refusal struct {
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`
}

func (r *Refusal) Error() string { return r.Cause }

// Configured comes first, and again before each run, after a model change, and when an answer shows another [Wire].Server.
type Configured struct {
	Host  Host         `json:"host"`
	Model ModelRef     `json:"model"`
	Pi    PiSettings   `json:"pi"`
	Files []ConfigFile `json:"files"`
	// Flag is the value of Pi's option --compact-ahead, if it was given.
	Flag string `json:"flag,omitempty"`
	// Project is the working directory, under which the user's answers are kept.
	Project string `json:"project"`
	// Tools, Commands and Packages name Pi's active tools, its slash commands and the packages it loads.
	Tools    []string `json:"tools"`
	Commands []string `json:"commands"`
	Packages []string `json:"packages"`
	Wire     Wire     `json:"wire"`
	// InputLimits are absent on an old Pi.
	InputLimits InputLimits `json:"inputLimits,omitzero"`
	// Prices and CacheLifetimeMs are the model's, as far as Pi's catalogue has them.
	Prices          Prices `json:"prices"`
	CacheLifetimeMs int64  `json:"cacheLifetimeMs,omitempty"`
	// LongRetention says that Pi asks the provider to keep its cache for longer.
	LongRetention bool `json:"longRetention,omitempty"`
	// Subscription says that the user pays for a plan, and not for tokens.
	Subscription bool `json:"subscription,omitempty"`
	// Warming is Pi's setting. It is left out for a model whose cache has no stated lifetime.
	Warming Warming `json:"warming,omitempty"`
}

func (Configured) isEvent() {}

// Host says what this Pi can do.
type Host struct {
	// Drafts says that a compaction can be committed at a turn's end.
	Drafts bool `json:"drafts"`
	// LowersWindow says that LowerWindow works on the active model. Pi ignores a virtual model's own window.
	LowersWindow bool `json:"lowersWindow"`
	// IdleBeforeRun says that Pi is still idle when it checks the context for a prompt, and so sees no lowered window then.
	IdleBeforeRun bool `json:"idleBeforeRun,omitempty"`
	// Bills says that the host adds each summary's usage to Pi's totals itself.
	Bills bool `json:"bills"`
	// UI says that someone sees notices and the footer.
	UI   bool `json:"ui"`
	Mode Mode `json:"mode"`
}

// Mode is how Pi was started.
type Mode string

// Pi's modes.
const (
	TUI   Mode = "tui"
	RPC   Mode = "rpc"
	Print Mode = "print"
	JSON  Mode = "json"
)

// PiSettings are Pi's own compaction settings for the active model.
type PiSettings struct {
	Enabled          bool `json:"enabled"`
	ReserveTokens    int  `json:"reserveTokens"`
	KeepRecentTokens int  `json:"keepRecentTokens"`
	// KeepIsDefault says that no setting of Pi's gives KeepRecentTokens for this model.
	KeepIsDefault bool `json:"keepIsDefault,omitempty"`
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
	// Virtual says that the model hands each request to another.
	Virtual bool   `json:"virtual,omitempty"`
	Window  int    `json:"window"`
	Prices  Prices `json:"prices"`
}

func (ModelFound) isEvent() {}

// ReadConfig has the configuration read afresh. The host owes one ConfigRead.
type ReadConfig struct{}

func (ReadConfig) isAction() {}

// SaveConfig replaces a file's bytes, all or nothing, behind any links and with its mode kept. The host owes one ConfigRead.
type SaveConfig struct {
	Path string `json:"path"`
	Data []byte `json:"data"`
	// Was is what the file held when it was read. If it no longer does, nothing is saved.
	Was []byte `json:"was,omitempty"`
}

func (SaveConfig) isAction() {}

// ConfigRead answers ReadConfig and SaveConfig. Unlike Configured, it leaves a lowered window alone.
type ConfigRead struct {
	Setup Configured `json:"setup"`
	// GlobalFile and ProjectFile are the paths of compact-ahead.json, whether it exists or not.
	GlobalFile  string `json:"globalFile"`
	ProjectFile string `json:"projectFile"`
	// ConsentFile is that of the user's answers.
	ConsentFile string `json:"consentFile"`
	Trusted     bool   `json:"trusted"`
	// Error is why saving failed, unless it was because the file had Changed since it was read.
	Error   string `json:"error,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

func (ConfigRead) isEvent() {}

// AskConsent opens a dialog that nothing waits for, in place of any earlier one. Without a Question it only closes that.
// Later is the choice that a stray Enter must get. The host sends ConsentGiven for either of the others.
type AskConsent struct {
	Provider string `json:"provider"`
	Question string `json:"question"`
	Later    string `json:"later"`
	Yes      string `json:"yes"`
	No       string `json:"no"`
}

func (AskConsent) isAction() {}

// ConsentGiven says whether this project may send summaries to a provider.
type ConsentGiven struct {
	Provider string `json:"provider"`
	Yes      bool   `json:"yes"`
}

func (ConsentGiven) isEvent() {}

// ShowSettings opens the menu of settings, or updates it if it is open. A host without menus shows Listing.
type ShowSettings struct {
	Title string        `json:"title"`
	Items []SettingItem `json:"items"`
	// Note stands under the items, as a warning if Warn is set.
	Note string `json:"note"`
	Warn bool   `json:"warn"`
	// Project comes back with each SettingChosen.
	Project bool   `json:"project"`
	Listing string `json:"listing"`
}

func (ShowSettings) isAction() {}

// SettingItem is a line of the menu.
type SettingItem struct {
	Key         string `json:"key"`
	Value       string `json:"value"`
	Description string `json:"description"`
	// Prompt asks for one of Choices, or else for a text that starts as Typed. Without it, the item cannot be changed.
	Prompt  string       `json:"prompt,omitempty"`
	Choices []Suggestion `json:"choices,omitempty"`
	Typed   string       `json:"typed"`
	// More puts it in the second list, which few people need.
	More bool `json:"more,omitempty"`
}

// SettingChosen is a value that the user picked or typed in the menu. An empty one unsets the key.
type SettingChosen struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Project bool   `json:"project"`
}

func (SettingChosen) isEvent() {}
