class_name Robot
extends Sprite2D

signal called(to: Vector2)

var charge := 1.0


func _process(delta: float) -> void:
	charge -= delta / 10


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		called.emit(get_global_mouse_position())
