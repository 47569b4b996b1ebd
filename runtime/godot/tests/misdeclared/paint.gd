extends SortieAction

@export var tint := Color.RED


func _act(_agent):
	return true
