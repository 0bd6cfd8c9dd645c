package record

import "pi-compact-ahead/policy/transcript"

// fileCalls finds the calls of Pi's file tools that worked, and collects their paths.
type fileCalls struct {
	files files
	// waiting holds, by id, the calls of the latest reply that has any. Results follow their reply.
	waiting map[string]fileCall
	reply   string

	part transcript.Part
	path capture
}

type fileCall struct{ tool, path string }

func newFileCalls() fileCalls { return fileCalls{waiting: map[string]fileCall{}} }

func isPath(part transcript.Part) bool {
	return part.Kind == transcript.Argument && part.Key == "path" && isFileTool(part.Name)
}

func (c *fileCalls) wants(part transcript.Part) transcript.Want {
	isResult := part.Kind == transcript.ToolResult && isFileTool(part.Name)
	return transcript.Want{Part: isResult || isPath(part), Text: isPath(part)}
}

func (c *fileCalls) open(part transcript.Part) {
	c.close()
	c.part = part
	if part.Kind == transcript.ToolResult && isFileTool(part.Name) && !part.Failed {
		call := c.waiting[part.Call]
		c.files.add(call.tool, call.path)
	}
}

func (c *fileCalls) write(piece []byte) {
	if isPath(c.part) {
		c.path.write(piece)
	}
}

func (c *fileCalls) close() {
	part, path := c.part, c.path
	c.part, c.path = transcript.Part{}, capture{limit: maxPathBytes}
	switch {
	case !isPath(part) || part.JSON || part.Failed:
	case part.Nested:
		c.files.add(part.Name, pathLine(&path))
	default:
		if part.Entry != c.reply {
			clear(c.waiting)
			c.reply = part.Entry
		}
		c.waiting[part.Call] = fileCall{tool: part.Name, path: pathLine(&path)}
	}
}
