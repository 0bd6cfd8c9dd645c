package provider

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"time"
)

// digest stands for a text, or for all of a prompt up to some point.
type digest uint64

func digestOf(text string) digest {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash cannot fail
	return digest(hash.Sum64())
}

func (d digest) then(next digest) digest {
	return digestOf(string(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(d)), uint64(next))))
}

// caching is how a request's provider caches it.
type caching struct {
	key      string // requests share nothing unless this is equal
	settings string // nor anything after the system prompt, unless this is
	minimum  int    // the tokens of the shortest prefix that is kept

	// automatic is the lifetime where every prefix is kept, for free. Otherwise
	// only those that end at a breakpoint are, and writing them is billed.
	automatic time.Duration
	step      int // what is read automatically is a multiple of this

	tools    time.Duration // a breakpoint after the tools
	implicit time.Duration // a breakpoint after the last message of the user's or a tool's
	lookback int           // how many blocks before a breakpoint are searched, if not all
}

// prefix is a prompt up to the end of its tools, or of a message.
type prefix struct {
	digest         digest
	tokens, blocks int
	lifetime       time.Duration // zero unless it is to be kept
}

func (r Request) toolsPrefix() (p prefix) {
	for _, tool := range r.Tools {
		p.digest, p.tokens = p.digest.then(digestOf(tool.JSON)), p.tokens+tool.Tokens
	}
	return p
}

func (r Request) prefixes() []prefix {
	rules := r.caching
	p := r.toolsPrefix()
	p.digest, p.lifetime = p.digest.then(digestOf(r.Model.Ref()+rules.key)), cmp.Or(rules.automatic, rules.tools)
	prefixes := []prefix{p}
	lastInput := 0
	for i, m := range r.Messages {
		p.digest = p.digest.then(m.digest)
		if !m.isSystem() {
			p.digest = p.digest.then(digestOf(rules.settings))
		}
		p.tokens, p.blocks, p.lifetime = p.tokens+m.Tokens, p.blocks+m.blocks(), cmp.Or(rules.automatic, m.breakpoint)
		prefixes = append(prefixes, p)
		if m.Role == "user" || m.Role == "tool" {
			lastInput = i + 1
		}
	}
	prefixes[lastInput].lifetime = cmp.Or(prefixes[lastInput].lifetime, rules.implicit)
	return prefixes
}

func (m Message) blocks() int {
	return min(1, len(m.Text)) + min(1, len(m.Reasoning)) + m.Images + len(m.Calls)
}

// cache holds the prefixes that the provider has kept.
type cache map[digest]cached

type cached struct {
	used     time.Time
	lifetime time.Duration
}

// use reads the longest prefix of r that is kept, which renews it, and keeps those that r asks for.
func (c cache) use(r Request, now time.Time) (read, written int) {
	rules, prefixes := r.caching, r.prefixes()
	reach := -1 // in blocks, the next breakpoint
	for i := len(prefixes) - 1; i >= 0 && prefixes[i].tokens >= rules.minimum; i-- {
		p := prefixes[i]
		if p.lifetime > 0 {
			reach, written = p.blocks, max(written, p.tokens)
		}
		searched := reach >= 0 && (rules.lookback == 0 || reach-p.blocks < rules.lookback)
		if kept, ok := c[p.digest]; ok && read == 0 && searched && now.Sub(kept.used) < kept.lifetime {
			read, c[p.digest] = p.tokens, cached{now, kept.lifetime}
		} else if p.lifetime > 0 {
			c[p.digest] = cached{now, cmp.Or(r.Model.CacheLifetime, p.lifetime)}
		}
	}
	if rules.automatic > 0 {
		return read - read%max(1, rules.step), 0
	}
	return read, written - read
}
