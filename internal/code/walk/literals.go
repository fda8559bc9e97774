package walk

// A Literal is a text that somebody wrote down for the code to meet, as a test does.
type Literal struct {
	// Name is the variable, field or function that it is given to, if it is plain which.
	Name, Text string
}
