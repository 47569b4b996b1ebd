extends Node2D
## The rules: take every gem, and get back to the door unseen. Saving and loading are here too.

const SAVE_FILE := "user://stealth.save"
const REACH := 22.0
const RIPPLE_SECONDS := 0.6

## Each noise that still shows: its place, its loudness and its age.
var _ripples: Array[Array] = []
## For how much longer the news shows.
var _news_seconds := 0.0

@onready var _thief: Thief = $Thief
@onready var _door: Node2D = $Door
@onready var _gems := $Gems.get_children()
@onready var _guards := $Guards.get_children()
@onready var _score: Label = $Score
@onready var _news: Label = $News


func _ready() -> void:
	($Floor as NavigationRegion2D).bake_navigation_polygon(false)
	_thief.made_noise.connect(_on_noise)
	_thief.caught.connect(_end.bind("Caught! L loads, R starts again"))


func _process(delta: float) -> void:
	for gem: Node2D in _gems:
		gem.visible = gem.visible and gem.position.distance_to(_thief.position) > REACH
	var left := _gems.filter(func(gem: Node2D) -> bool: return gem.visible).size()
	_score.text = "Gems left: %d" % left if left else "Now get to the door"
	if left == 0 and _door.position.distance_to(_thief.position) < REACH:
		_end("You got away! R starts again")
	_news_seconds -= delta
	_news.visible = _news_seconds > 0
	for ripple: Array in _ripples:
		ripple[2] += delta
	_ripples = _ripples.filter(func(ripple: Array) -> bool: return ripple[2] < RIPPLE_SECONDS)
	queue_redraw()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_K when not get_tree().paused:
			save_game()
		KEY_L:
			load_game()
		KEY_R:
			get_tree().paused = false
			get_tree().reload_current_scene()


func _draw() -> void:
	for ripple: Array in _ripples:
		var age: float = ripple[2] / RIPPLE_SECONDS
		draw_circle(ripple[0], ripple[1] * sqrt(age), Color(1, 1, 1, 0.5 * (1 - age)), false, 1.5, true)


func save_game() -> void:
	var file := FileAccess.open(SAVE_FILE, FileAccess.WRITE)
	if file == null:
		_tell("Cannot save: " + error_string(FileAccess.get_open_error()))
		return
	var save := {"brains": Sortie.save(), "nodes": {}}
	for node: Node2D in [_thief] + _gems + _guards:
		save.nodes[get_path_to(node)] = [node.transform, node.visible, node.get(&"mood")]
	file.store_var(save)
	_tell("Saved")


func load_game() -> void:
	var file := FileAccess.open(SAVE_FILE, FileAccess.READ)
	var save: Variant = file.get_var() if file else null
	if save is not Dictionary:
		_tell("There is no save. K makes one")
		return
	for path: NodePath in save.nodes:
		var node: Node2D = get_node(path)
		node.transform = save.nodes[path][0]
		node.visible = save.nodes[path][1]
		node.set(&"mood", save.nodes[path][2])
	_tell("Loaded" if Sortie.restore(save.brains) else "The save is damaged")
	get_tree().paused = false


func _on_noise(at: Vector2, loudness: float) -> void:
	_ripples.append([at, loudness, 0.0])
	get_tree().call_group(&"guards", &"hear", at, loudness)


func _end(text: String) -> void:
	_news.text = text
	_news_seconds = INF
	get_tree().paused = true


func _tell(text: String) -> void:
	_news.text = text
	_news_seconds = 1.5
