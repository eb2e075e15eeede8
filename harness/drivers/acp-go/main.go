// One turn with the Go SDK for ACP, for `run --program`.
// The SDK reads and writes lines, and has no WebSocket of its own. `dial` gives it one.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/coder/websocket"
)

// The embedded interface stands for the capabilities that this client doesn't offer.
type client struct{ acp.Client }

func (client) SessionUpdate(_ context.Context, note acp.SessionNotification) error {
	if chunk := note.Update.AgentMessageChunk; chunk != nil && chunk.Content.Text != nil {
		fmt.Print(chunk.Content.Text.Text)
	}
	return nil
}

func (client) RequestPermission(context.Context, acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
}

// dial turns each line that is written into a message, and each message that comes into a line.
func dial(ctx context.Context) (io.Writer, io.Reader) {
	header := http.Header{"Authorization": {"Bearer " + os.Getenv("DAEMON_TOKEN")}}
	socket, _, err := websocket.Dial(ctx, os.Getenv("DAEMON_URL")+"/acp", &websocket.DialOptions{HTTPHeader: header})
	check(err)
	socket.SetReadLimit(-1)
	lines, sink := io.Pipe()
	go func() {
		for {
			_, message, err := socket.Read(context.Background())
			if err != nil {
				sink.CloseWithError(err)
				return
			}
			fmt.Fprintf(sink, "%s\n", message)
		}
	}()
	return websocket.NetConn(context.Background(), socket, websocket.MessageText), lines
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	setUp, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	input, output := dial(setUp)
	agent := acp.NewClientSideConnection(client{}, input, output)
	hello, err := agent.Initialize(setUp, acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber})
	check(err)
	// The daemon takes sessions only in its own folder.
	var qwen struct{ WorkspaceCwd string }
	check(hello.AgentCapabilities.Meta.Get("qwen", &qwen))
	session, err := agent.NewSession(setUp, acp.NewSessionRequest{Cwd: qwen.WorkspaceCwd, McpServers: []acp.McpServer{}})
	check(err)
	prompt := []acp.ContentBlock{acp.TextBlock(os.Getenv("DAEMON_PROMPT"))}
	end, err := agent.Prompt(ctx, acp.PromptRequest{SessionId: session.SessionId, Prompt: prompt})
	check(err)
	if end.StopReason != acp.StopReasonEndTurn {
		log.Fatal("the turn ended with ", end.StopReason)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
