package receipts

// BeforeWrite has a function called before each step that changes a file.
func (s *Store) BeforeWrite(step func() error) { s.beforeWrite = step }
