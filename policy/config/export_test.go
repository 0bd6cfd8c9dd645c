package config

import "pi-compact-ahead/policy/protocol"

// Load merges files, and lists their mistakes.
func Load(files []protocol.ConfigFile) (Config, []string) { return load(files, false) }
