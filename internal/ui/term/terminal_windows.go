package term

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func openTerminal() (*terminal, error) {
	in, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return nil, errNoTerminal
	}
	out, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		_ = in.Close()
		return nil, errNoTerminal
	}
	t := &terminal{in: in, out: out}
	if !hasWindow() {
		t.close()
		return nil, errNoTerminal
	}
	return t, nil
}

// hasWindow is false under an editor, which gives git a console that nobody sees.
func hasWindow() bool {
	window, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleWindow").Call()
	return window != 0
}

// pasted returns the line that follows another faster than anyone types. Enter's
// own release is one event, so more than that is a paste.
func (t *terminal) pasted() []byte {
	time.Sleep(pasteGap)
	var events uint32
	if windows.GetNumberOfConsoleInputEvents(windows.Handle(t.in.Fd()), &events) != nil || events < 2 {
		return nil
	}
	buffer := make([]byte, 4096)
	n, _ := t.in.Read(buffer)
	return buffer[:n]
}
