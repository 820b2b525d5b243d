package playground

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// NewMessages returns what the channels were sent since it was last called.
func (p *Playground) NewMessages() []emulator.Message {
	messages := p.Messages()[p.shown:]
	p.shown += len(messages)
	return messages
}

// Heading says what a message is, and whom it goes to.
func Heading(m emulator.Message) string {
	if m.AllClear {
		return "ALL CLEAR to " + m.Channel
	}
	return "PAGE to " + m.Channel
}

// Page is a message as its channel would show it, with the subject that the server's templates give.
func Page(m emulator.Message) string {
	const indent = "\n          "
	text := strings.ReplaceAll(strings.TrimSpace(m.Description), "\n", indent)
	return fmt.Sprintf("%s  %s: [%s] %s%s%s\n", m.At.Local().Format(time.TimeOnly), Heading(m), strings.ToUpper(m.Severity), m.Title, indent, text)
}

// PrintPages prints each message as it is sent, until the context ends.
func (p *Playground) PrintPages(ctx context.Context, to io.Writer) error {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		for _, message := range p.NewMessages() {
			if _, err := io.WriteString(to, Page(message)); err != nil {
				return err
			}
		}
	}
}
