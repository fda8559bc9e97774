package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func lookUp(pid int) (process, bool) {
	all, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return process{}, false
	}
	defer func() { _ = windows.CloseHandle(all) }()
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(all, &entry); err == nil; err = windows.Process32Next(all, &entry) {
		if int(entry.ProcessID) == pid {
			return process{pid: pid, parent: int(entry.ParentProcessID), name: windows.UTF16ToString(entry.ExeFile[:])}, true
		}
	}
	return process{}, false
}
