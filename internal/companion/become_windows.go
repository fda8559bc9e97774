package companion

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// become waits for the program, since Windows cannot replace a process. Ctrl-C
// reaches both, and is the program's to handle.
func become(program string, args []string) (int, error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	} else if err != nil {
		return 1, err
	}
	return 0, nil
}
