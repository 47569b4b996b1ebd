class_name Thief
extends CharacterBody2D
## The player. Running is heard, and sneaking is not.

signal caught
signal made_noise(at: Vector2, loudness: float)

const RUN := 165.0
const SNEAK := 75.0
const SECONDS_A_STEP := 0.35
const STEP_LOUDNESS := 120.0
const STONE_LOUDNESS := 230.0
const THROW := 280.0

var _since_step := 0.0


func _physics_process(delta: float) -> void:
	var direction := Vector2(
		_held(KEY_D, KEY_RIGHT) - _held(KEY_A, KEY_LEFT), _held(KEY_S, KEY_DOWN) - _held(KEY_W, KEY_UP)
	)
	var is_sneaking := Input.is_physical_key_pressed(KEY_SHIFT)
	velocity = direction.normalized() * (SNEAK if is_sneaking else RUN)
	move_and_slide()
	_since_step += delta
	if direction and not is_sneaking and _since_step > SECONDS_A_STEP:
		_since_step = 0
		made_noise.emit(global_position, STEP_LOUDNESS)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		throw_stone(get_global_mouse_position())


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10, Color("54a4ff"), true, -1, true)


func throw_stone(toward: Vector2) -> void:
	var lands := Wall.first_hit(self, global_position.move_toward(toward, THROW))
	made_noise.emit(lands.move_toward(global_position, 20), STONE_LOUDNESS)


## The guards' tree calls this.
func catch() -> void:
	caught.emit()


func _held(key: Key, other: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other))
