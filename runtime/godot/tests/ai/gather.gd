extends SortieAction

@export_group("Outputs")
@export var count := 0
@export var found: Node
@export var spots: Array[Vector2] = []
@export var untouched := 0


func _act(agent):
	count += 1
	found = agent
	spots.append(agent.position)
	return true
