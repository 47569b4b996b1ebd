extends SortieAction
## Notes a setting of each type.

enum Mood { CALM, ON_EDGE = 5 }

@export var flag := true
@export var whole := 3
@export var flat := Vector2(1, 2)
@export var spatial := Vector3(1, 2, 3)
@export var word := &"hi"
@export var text := 'a "long" text, of more than thirty bytes: é'
@export var mood := Mood.CALM
@export var node: Node2D
@export var spots: Array[Vector2] = [Vector2(0, 1)]
@export var crowd: Array[Node2D] = []
@export var sizes := PackedFloat64Array([0.5])
@export var resource: Script


func _act(agent):
	agent.diary = [flag, whole, flat, spatial, word, text, mood, spots, sizes]
	agent.set_meta("objects", [node, resource] + Array(crowd))
	whole += 1
	return true
