package config

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 1 << 20

// NoCap is the compactAt.tokens that a lone percentage stands for.
const NoCap = maxTokens

const (
	// maxDepth bounds every recursion over a file, because the module runs on the host's small stack.
	maxDepth = 64
	// maxValues bounds the time that a file adds to each run, and the memory that the module never gives back.
	maxValues = 50_000
	// maxTagDirectiveBytes bounds YAML's %TAG lines, which the library copies into each value that uses them.
	maxTagDirectiveBytes = 200
	// maxListEntries bounds the patterns that a name is matched against.
	maxListEntries = 200
	// maxAlternatives bounds the work of one match: each combination of {a,b} groups is tried in turn.
	maxAlternatives = 100

	maxNameLength, maxInstructionsLength = 200, 2000 // in characters
	maxTokens, maxTimeoutSeconds         = 1_000_000_000, 86_400
	maxPercent                           = 99
	// maxTypedBytes bounds the value in a command. The longest list fits.
	maxTypedBytes = 200_000
)

// These take the limit.
const (
	tooDeep = "values are nested deeper than the limit of %d levels"
	tooMany = "there are more keys and values than the limit of %d"
)
