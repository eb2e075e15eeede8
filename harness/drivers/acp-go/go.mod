module acp-go-program

go 1.26

require (
	github.com/coder/acp-go-sdk v0.20.0
	github.com/coder/websocket v1.8.17
)
