package proc

import (
	"os"
	"strconv"
	"strings"
)

// lookUp reads "pid (name) state parent …", in which the name may hold anything.
func lookUp(pid int) (process, bool) {
	content, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(content)
	start, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	if err != nil || start < 0 || end < start || len(fields) < 2 {
		return process{}, false
	}
	parent, err := strconv.Atoi(fields[1])
	return process{pid: pid, parent: parent, name: stat[start+1 : end]}, err == nil
}
