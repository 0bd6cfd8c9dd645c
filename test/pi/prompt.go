package pi

// PromptCommand is the command that sends text as the user.
func PromptCommand(text string) Command { return Command{"type": "prompt", "message": text} }

// Prompt sends a prompt that must be accepted, waits until its run settles and returns the last reply.
func (p *Pi) Prompt(text string) Reply {
	p.t.Helper()
	return p.Begin(text).Settled()
}

// Begin sends a prompt and does not wait, not even for Pi to accept it.
func (p *Pi) Begin(text string) Pending {
	p.t.Helper()
	return p.Send(PromptCommand(text))[0]
}

// Settled requires a prompt to be accepted, waits until the run that it starts
// has settled, and returns the last reply.
func (c Pending) Settled() Reply {
	c.p.t.Helper()
	c.p.succeed(c)
	var run Records
	c.p.AwaitMatch(c.position, "the run to settle", func(event Record) bool {
		if len(run) == 0 && event.Type != "agent_start" {
			return false // the end of an earlier run
		}
		run = append(run, event)
		return event.Type == "agent_settled"
	})
	replies := run.Replies()
	if len(replies) == 0 {
		return Reply{}
	}
	return replies[len(replies)-1]
}

// Slash runs an extension's command, such as "/auto-compact pins", and returns
// the last notice it gave, or the zero Notice.
func (p *Pi) Slash(line string) Notice {
	p.t.Helper()
	command := p.Begin(line)
	p.succeed(command)
	notices := p.EventsSince(command.position).Notices()
	if len(notices) == 0 {
		return Notice{}
	}
	return notices[len(notices)-1]
}

// Abort is Escape. It returns once Pi has stopped.
func (p *Pi) Abort() {
	p.t.Helper()
	p.Do(Command{"type": "abort"})
}

// Compact is /compact, with a focus unless that is empty.
func (p *Pi) Compact(focus string) Response {
	p.t.Helper()
	command := Command{"type": "compact"}
	if focus != "" {
		command["customInstructions"] = focus
	}
	return p.Try(command)
}
