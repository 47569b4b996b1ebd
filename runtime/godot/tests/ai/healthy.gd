extends SortieCondition

@export var above := 50.0


func _check(agent):
	return agent.health > above
