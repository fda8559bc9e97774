//go:build unix

package companion

import (
	"os"
	"syscall"
)

func become(program string, args []string) (int, error) {
	return 1, syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
