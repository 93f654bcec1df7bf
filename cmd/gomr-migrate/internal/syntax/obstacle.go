package syntax

// An Obstacle is something that cannot be translated. It is thrown as a panic, and
// caught at the statement or declaration, which becomes a mark.
type Obstacle struct {
	Node *Node
	Hint string
}
