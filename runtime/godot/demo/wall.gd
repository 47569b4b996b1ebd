@tool
class_name Wall
extends StaticBody2D
## A box that stops feet, stones and sight.

const LAYER := 1

@export var size := Vector2(20, 20):
	set(value):
		size = value
		queue_redraw()


## Returns where the line from a node to a place first meets a wall, or else the place.
static func first_hit(from: Node2D, to: Vector2) -> Vector2:
	var ray := PhysicsRayQueryParameters2D.create(from.global_position, to, LAYER)
	return from.get_world_2d().direct_space_state.intersect_ray(ray).get("position", to)


func _ready() -> void:
	var box := RectangleShape2D.new()
	box.size = size
	var shape := CollisionShape2D.new()
	shape.shape = box
	shape.position = size / 2
	add_child(shape)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color("414a5f"))
