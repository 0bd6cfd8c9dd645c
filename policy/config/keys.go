package config

import "maps"

// readOwn lays an auto-compact.json over what earlier files said.
func (c *Config) readOwn(root field) {
	root.object(c.sharedKeys().with(c.keys()).with(keys{
		"$schema":        func(field) {},
		"timeoutSeconds": into(&c.timeoutSeconds, seconds),
		"carryTokens":    read(tokenBudget, func(tokens int) { c.carryTokens = &tokens }),
		"recall":         read(boolean, func(on bool) { c.noRecall = !on }),
		"footer":         read(boolean, func(on bool) { c.noFooter = !on }),
		"exclude":        c.readExclude,
		"overrides": func(f field) {
			c.readOverrides(f, func(o *override) keys { return o.ladderKeys().with(o.keys()) })
		},
	}))
}

// readDoomPi lays a config.yaml over what earlier files said. It returns the planning subagents' sections unread.
func (c *Config) readDoomPi(root field) (planning []field) {
	root.section(keys{"modes": func(modes field) {
		if modes.has("autocompact") {
			c.doomPiLadder = true
		}
		modes.section(keys{
			"autocompact": func(block field) {
				block.object(c.sharedKeys().with(keys{
					"overrides": func(f field) { c.readOverrides(f, (*override).ladderKeys) },
				}))
			},
			"planning": func(f field) { planning = append(planning, f) },
		})
	}})
	return planning
}

func (c *Config) readPlanning(planning field) {
	planning.section(keys{"subagents": func(f field) { f.section(c.planning.keys()) }})
}

// sharedKeys mean the same in both formats.
func (c *Config) sharedKeys() keys {
	return c.summarizing.keys().with(keys{
		"enabled": func(f field) {
			read(boolean, func(on bool) {
				c.disabled, c.disabledIn = !on, ""
				if !on {
					c.disabledIn = f.source.path
				}
			})(f)
		},
		"thresholds": passes(&c.ratios, ratio),
	})
}

func (c *choice) keys() keys {
	return keys{
		"model": func(f field) {
			read(modelReference, func(ref reference) {
				c.model = Summarizer{Provider: ref.provider, ID: ref.id, File: f.source.path, Project: f.source.project}
				c.suffix = ref.level
			})(f)
		},
		"thinking": into(&c.thinking, oneOf(thinkingLevels...)),
	}
}

func (t *tuning) keys() keys {
	return keys{
		"strategy":   into(&t.strategy, oneOf(Ahead, Settle, Ladder)),
		"background": into(&t.background, oneOf(Overlap, Idle)),
		"compactAt": func(f field) {
			f.object(keys{
				"percent": into(&t.compactAt.Percent, percent),
				"tokens":  into(&t.compactAt.Tokens, tokenCount),
			})
		},
	}
}

func (o *override) ladderKeys() keys {
	return keys{"model": into(&o.models, pattern), "tokens": passes(&o.tokens, tokenCount)}
}

func passes[T any](values *[3]T, parse parser[T]) func(field) {
	return func(f field) {
		f.object(keys{
			"pass1": into(&values[0], parse),
			"pass2": into(&values[1], parse),
			"pass3": into(&values[2], parse),
		})
	}
}

func (c *Config) readExclude(f field) {
	entries, ok := f.list(`a list of patterns, such as ["openai/*"]`, stringNode)
	if !ok {
		return
	}
	c.exclude = nil
	for _, entry := range entries {
		read(pattern, func(g glob) { c.exclude = append(c.exclude, g) })(entry)
	}
}

func (c *Config) readOverrides(f field, keysOf func(*override) keys) {
	entries, ok := f.list("a list of objects, each with a model pattern", objectNode)
	if !ok {
		return
	}
	c.overrides = nil
	for _, entry := range entries {
		var o override
		entry.object(keysOf(&o))
		if o.models != "" {
			c.overrides = append(c.overrides, o)
		} else if entry.kind == objectNode && !entry.sets("model") {
			entry.report(`%s needs a model pattern, such as "claude-*". The entry is ignored.`, entry.path)
		}
	}
}

// keys maps each key of an object to what reads its value.
type keys map[string]func(field)

func (k keys) with(more keys) keys {
	maps.Copy(k, more)
	return k
}

// read hands a field's value to use, or reports why it cannot.
func read[T any](parse parser[T], use func(T)) func(field) {
	return func(f field) {
		if value, must := parse(f.node); must != "" {
			f.reject(must)
		} else {
			use(value)
		}
	}
}

// into stores a field's value, or reports why it cannot and keeps what an earlier file said.
func into[T any](setting *T, parse parser[T]) func(field) {
	return read(parse, func(value T) { *setting = value })
}
