class_name Guard
extends Node2D
## A guard's body and senses. What it does is in ai/trees/guard.ron.

## This has the name of an event, so emitting it tells the brain.
signal noise(at: Vector2)

const SIGHT := 170.0
const HALF_VIEW := 0.6
## How near anybody is noticed from any side.
const TOUCH := 26.0
const RAYS := 24
const COLORS := {&"calm": Color("f0cd50"), &"curious": Color("ff963c"), &"alarmed": Color("ff5a50")}
const SIGNS := {&"calm": "", &"curious": "?", &"alarmed": "!"}

@export var route: Line2D
@export var thief: Node2D

var mood := &"calm"

@onready var _brain: SortieBrain = get_node_or_null(^"Brain")


func _ready() -> void:
	if _brain:
		_brain.set_var(&"route", route.points)
		_brain.set_var(&"thief", thief)


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var color: Color = COLORS[mood]
	for ray: int in RAYS:
		var from := _reach(HALF_VIEW * (2.0 * ray / RAYS - 1))
		var to := _reach(HALF_VIEW * (2.0 * (ray + 1) / RAYS - 1))
		var tints := [Color(color, 0.4), Color(color, 0.1), Color(color, 0.1)]
		draw_primitive([Vector2.ZERO, from, to], tints, [])
	draw_circle(Vector2.ZERO, 11, color, true, -1, true)
	draw_circle(Vector2(6, 0), 3, Color("14161d"), true, -1, true)
	draw_set_transform(Vector2.ZERO, -global_rotation)
	var font := ThemeDB.fallback_font
	draw_string(font, Vector2(-20, -17), SIGNS[mood], HORIZONTAL_ALIGNMENT_CENTER, 40, 24, color)


func hear(at: Vector2, loudness: float) -> void:
	if global_position.distance_to(at) < loudness:
		noise.emit(at)


func can_see(at: Vector2) -> bool:
	var offset := to_local(at)
	if offset.length() < TOUCH:
		return true
	var is_in_view := offset.length() < SIGHT and absf(offset.angle()) < HALF_VIEW
	return is_in_view and Wall.first_hit(self, at) == at


func _reach(angle: float) -> Vector2:
	return to_local(Wall.first_hit(self, to_global(Vector2.from_angle(angle) * SIGHT)))
