package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

// document is a file being edited. It is written back in the encoding and with the line ends that it had.
type document struct {
	tree     hujson.Value
	root     object
	encoding encoding.Encoding
	crlf     bool
}

var encodingByMark = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// rewrite edits a file, and returns its new bytes if edit says that it has changed something.
func rewrite(file protocol.ConfigFile, edit func(root object) bool) (*protocol.SaveConfig, error) {
	d, err := openDocument(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if !edit(d.root) {
		return nil, nil
	}
	was := file.Data
	if file.Data, err = d.bytes(); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if refusal := config.Check(file); refusal != nil {
		return nil, fmt.Errorf("%s could not be read after this change: %w", file.Path, refusal)
	}
	return &protocol.SaveConfig{Path: file.Path, Data: file.Data, Was: was}, nil
}

// openDocument fails with an error that says what to do about the file.
func openDocument(file protocol.ConfigFile) (*document, error) {
	// Our own reader goes first, since it bounds the size and the depth.
	if refusal := config.Check(file); refusal != nil && refusal.Line > 0 {
		return nil, fmt.Errorf("line %d: %w. Correct that first", refusal.Line, refusal)
	} else if refusal != nil {
		return nil, refusal
	}
	d := &document{encoding: encoding.Nop}
	for mark, marked := range encodingByMark {
		if bytes.HasPrefix(file.Data, []byte(mark)) {
			d.encoding = marked
		}
	}
	data, err := d.encoding.NewDecoder().Bytes(file.Data)
	if err != nil {
		return nil, err
	}
	text := string(data)
	if ends := strings.Count(text, "\r\n"); ends > 0 && ends == strings.Count(text, "\n") {
		text, d.crlf = strings.ReplaceAll(text, "\r\n", "\n"), true
	}
	if _, err := hujson.Parse([]byte(text + "\n{}")); err == nil { // It has nothing but comments.
		text = strings.TrimLeft(text+"\n{}\n", "\n")
	}
	// The library wants a line end after a last comment. It is taken off again in bytes.
	if d.tree, err = hujson.Parse([]byte(text + "\n")); err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		return nil, fmt.Errorf("line %d has a spelling that can be read but not rewritten. "+
			"Edit the file by hand, or make it plain JSON in UTF-8 (// comments may stay)", line)
	}
	root, ok := d.tree.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("its settings are not inside one pair of braces. Correct that first")
	}
	d.root = object{root}
	return d, nil
}

func (d *document) bytes() ([]byte, error) {
	data := bytes.TrimSuffix(d.tree.Pack(), []byte("\n"))
	if d.crlf {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return d.encoding.NewEncoder().Bytes(data)
}

// object edits members without losing a comment. The library's own Patch drops those beside a member that it removes.
type object struct{ *hujson.Object }

// find returns the last member that has one of the names, as that is the one that counts, or -1.
func (o object) find(names ...string) int {
	for i, m := range slices.Backward(o.Members) {
		if slices.Contains(names, m.Name.Value.(hujson.Literal).String()) {
			return i
		}
	}
	return -1
}

func (o object) get(name string) hujson.ValueTrimmed {
	if i := o.find(name); i >= 0 {
		return o.Members[i].Value.Value
	}
	return nil
}

// section returns the object under a name, which takes the place of any other value.
func (o object) section(name string) object {
	inner, ok := o.get(name).(*hujson.Object)
	if !ok {
		inner = &hujson.Object{AfterExtra: hujson.Extra(" ")}
		o.put(inner, name)
	}
	return object{inner}
}

// put replaces the value that has one of the names, or else adds it under the first.
func (o object) put(value hujson.ValueTrimmed, names ...string) {
	i := o.find(names...)
	if i < 0 {
		o.add(names[0], value)
		return
	}
	m := &o.Members[i]
	m.Name.BeforeExtra = append(commentsIn(hujson.Value{Value: m.Value.Value}), m.Name.BeforeExtra...)
	m.Value.Value = value
}

// add lays a new last member out like the one before it.
func (o object) add(name string, value hujson.ValueTrimmed) {
	m := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value}}
	comments := trimEnd(o.AfterExtra)
	lead, closing := "\n  ", string(o.AfterExtra[len(comments):])
	switch {
	case len(o.Members) == 0 && closing == " ":
		lead = " "
	case len(o.Members) == 0:
		closing = "\n"
	default:
		last := o.Members[len(o.Members)-1]
		if start := bytes.LastIndexByte(last.Name.BeforeExtra, '\n'); start >= 0 {
			line := string(last.Name.BeforeExtra[start+1:])
			lead = "\n" + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		} else if len(comments) == 0 {
			lead = " "
		}
		if last.Value.AfterExtra != nil { // That is how the library marks a trailing comma.
			m.Value.AfterExtra = hujson.Extra{}
		}
	}
	m.Name.BeforeExtra, o.AfterExtra = hujson.Extra(string(comments)+lead), hujson.Extra(closing)
	o.Members = append(o.Members, m)
}

// remove drops every member that has one of the names, and says whether there was one.
func (o object) remove(names ...string) (removed bool) {
	for i := o.find(names...); i >= 0; i = o.find(names...) {
		m, next := o.Members[i], &o.AfterExtra
		switch {
		case i+1 < len(o.Members):
			next = &o.Members[i+1].Name.BeforeExtra
		case i > 0 && m.Value.AfterExtra == nil:
			// What stood before the comma moves behind it, so that no trailing comma is left.
			before := &o.Members[i-1].Value.AfterExtra
			m.Name.BeforeExtra, *before = slices.Concat(*before, m.Name.BeforeExtra), nil
		case i > 0 && o.Members[i-1].Value.AfterExtra == nil:
			o.Members[i-1].Value.AfterExtra = hujson.Extra{}
		}
		kept := slices.Concat(trimEnd(m.Name.BeforeExtra), commentsIn(hujson.Value{AfterExtra: m.Name.AfterExtra, Value: m.Name.Value}), commentsIn(m.Value))
		if len(kept) > 0 && !bytes.HasPrefix(*next, []byte("\n")) {
			kept = append(kept, '\n')
		}
		*next = append(kept, *next...)
		o.Members, removed = slices.Delete(o.Members, i, i+1), true
	}
	return removed
}

// commentsIn gathers the comments in and around a value, each on a line of its own.
func commentsIn(value hujson.Value) (comments hujson.Extra) {
	gather := func(extra hujson.Extra) {
		if text := bytes.TrimSpace(extra); len(text) > 0 {
			comments = fmt.Appendf(comments, "\n  %s\n", text)
		}
	}
	for v := range value.All() {
		gather(v.BeforeExtra)
		switch inner := v.Value.(type) {
		case *hujson.Object:
			gather(inner.AfterExtra)
		case *hujson.Array:
			gather(inner.AfterExtra)
		}
		gather(v.AfterExtra)
	}
	return comments
}

func trimEnd(extra hujson.Extra) hujson.Extra { return bytes.TrimRight(extra, " \t\r\n") }
