extends "res://case.gd"
## The node, in the scene.


func test_brain_follows_pause_process_mode_and_time_scale():
	var brain = brain_with('Set(var: Var("clock"), to: Expr("time * 60"))', 'vars: {"clock": 0},')
	brain.tick_mode = SortieBrain.TickMode.PHYSICS
	var clocks = []
	var steps = [
		func(): pass,
		func(): get_tree().paused = true,
		func(): brain.process_mode = PROCESS_MODE_ALWAYS,
		func(): brain.process_mode = PROCESS_MODE_INHERIT,
		func(): get_tree().paused = false,
		func(): brain.get_parent().process_mode = PROCESS_MODE_DISABLED,
		func(): brain.get_parent().process_mode = PROCESS_MODE_INHERIT,
		func(): Engine.time_scale = 0.5,
	]
	for step in steps:
		step.call()
		await frames(10)
		clocks.append(roundi(brain.get_var("clock")))
	same(clocks, [10, 10, 20, 20, 30, 30, 40, 45])


func test_interval_spaces_the_ticks():
	var brain = brain_with("Count")
	brain.interval = 0.25
	await play(brain, 60)
	same(brain.get_parent().diary.back() in [4, 5], true)


func test_brain_that_leaves_the_scene_is_halted_and_starts_again():
	var brain = brain_with("Count")
	var pawn = brain.get_parent()
	ticks(brain)
	same(brain.get_running_tasks(), PackedStringArray(["Count"]))
	remove_child(pawn)
	same(ticks(brain), "F")
	add_child(pawn)
	ticks(brain)
	var diary = pawn.diary
	pawn.free()
	same(diary, ["start count", 1, "halt count", "start count", 1, "halt count"])


func test_change_of_tree_halts_and_keeps_vars():
	var brain = brain_with('Count(to: "n")', 'vars: {"n": 1},')
	load_tree('Tree(vars: {"n": 2}, root: If("n == 7"))', "other")
	brain.set_var("n", 7)
	ticks(brain)
	brain.tree = "other"
	same([brain.get_parent().diary.back(), ticks(brain)], ["halt count", "S"])


func test_vars_of_the_inspector_and_of_a_group():
	load_tree(
		"""Tree(vars: {"foe": NoEntity, "n": 1}, shared: {"alarm": false},
		root: If("alarm && n == 1 && foe == NoEntity"))"""
	)
	var brains = ["Ada", "Bo", "Cy"].map(func(title): return brain_on("main", null, title))
	brains[0].group = "reds"
	brains[1].group = "reds"
	brains[0].set_var("alarm", true)
	same(brains.map(ticks), ["S", "S", "F"])
	var pawn = brains[2].get_parent()
	remove_child(pawn)
	brains[2].set("vars/foe", ^"../../Ada")
	brains[2].set_var("n", 4)
	add_child(pawn)
	same([brains[2].get_var("foe").name, brains[2].get_var("n")], [&"Ada", 4.0])


func test_each_agent_sees_what_the_last_one_did():
	load_tree('Tree(root: Sequence([If("asked > 0"), Do]))')
	var cake = {slices = 1}
	for title in ["Ada", "Bo"]:
		var brain = brain_on("main", null, title)
		brain.tick_mode = SortieBrain.TickMode.PHYSICS
		brain.get_parent().deed = func():
			var is_fact = "facts" in Engine.capture_script_backtraces()[0].get_frame_file(1)
			cake.slices -= 0 if is_fact else 1
			return cake.slices
	await frames(2)
	same(cake.slices, 0)


func test_saved_file_reloads_in_mid_task():
	var path = "res://ai/trees/live.ron"
	write(path, "Tree(root: Sequence([Count(to: 50)]))")
	await until(func(): return "live" in SortieEngine.trees())
	var brain = brain_on("live")
	ticks(brain, 2)
	write(path, "Tree(root:\nCuont)")
	await until(func(): return messages.all)
	was_told("res://ai/trees/live.ron:2: unknown node `Cuont`; did you mean `Count`?")
	same(ticks(brain), "R")
	var revision = SortieEngine.revision()
	write(path, 'Tree(root: Sequence([Count(to: 5), CallMethod(method: "note")]))')
	await until(func(): return SortieEngine.revision() != revision)
	ticks(brain, 2)
	same(brain.get_parent().diary, ["start count", 1, 2, 3, 4, 5, "nothing"])
	brain.free()
	DirAccess.remove_absolute(path)


func test_brain_waits_for_its_tree_to_be_mended():
	load_tree("Tree(root: Xyzzy)")
	var brain = brain_on("main")
	brain.set_var("n", 7)
	was_told("main.ron:1: unknown node `Xyzzy`; no script in res://ai declares it")
	was_told("Ada: the tree `main` has errors")
	same(ticks(brain), "F")
	write("user://patch/main.ron", '\ufeffTree(vars: {"n": 1},\r\nroot: If("n == 7"))')
	Sortie.load_trees("user://patch")
	same(ticks(brain), "S")


func test_recording_has_names_reasons_marks_and_the_map():
	var wall = add_node(StaticBody2D.new(), "Wall")
	wall.add_to_group("sortie_map")
	wall.add_child(CollisionShape2D.new())
	wall.get_child(0).shape = RectangleShape2D.new()
	Sortie.record("res://game.sortie")
	var brain = brain_with("Count")
	brain.get_parent().position = Vector2(3, 4)
	brain.mark("woke up")
	await play(brain, 90)
	Sortie.stop_recording()
	# checks/recording.rs looks at what the file holds.
	same(FileAccess.get_file_as_bytes("res://game.sortie").size() > 1000, true)
