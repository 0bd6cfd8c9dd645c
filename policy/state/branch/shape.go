package branch

// Shape is how we last changed a request to a model that binds its thinking.
type Shape struct {
	// Digest is empty if there has been no such request since the last compaction.
	Digest string
	// VoidedAt is the entry before which all thinking is void.
	VoidedAt string
}
