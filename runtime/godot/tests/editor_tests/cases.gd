@tool
extends "res://case.gd"

const MANIFEST = "res://ai/trees/nodes.ron"
const LEAF = "extends SortieAction\n@export var %s := 1\nfunc _act(_agent):\n\treturn true\n"


func before():
	await until(func(): return "on_disk" in SortieEngine.trees())
	await until(func(): return not EditorInterface.get_resource_filesystem().is_scanning())


func test_manifest_follows_the_scripts():
	for setting in ["first_setting", "second_setting"]:
		write("res://ai/fresh.gd", LEAF % setting)
		EditorInterface.get_resource_filesystem().scan()
		await until(func(): return setting in FileAccess.get_file_as_string(MANIFEST))
	DirAccess.remove_absolute("res://ai/fresh.gd")
	EditorInterface.get_resource_filesystem().scan()
	await until(func(): return "Fresh" not in FileAccess.get_file_as_string(MANIFEST))


func test_manifest_follows_the_other_scripts_while_one_does_not_compile():
	var has = func(text): return text in FileAccess.get_file_as_string(MANIFEST)
	write("res://ai/draft.gd", LEAF % "kept_setting")
	EditorInterface.get_resource_filesystem().scan()
	await until(has.bind("kept_setting"))
	write("res://ai/draft.gd", LEAF % "(")
	write("res://ai/unrelated.gd", "func (")
	write("res://ai/later.gd", LEAF % "later_setting")
	EditorInterface.get_resource_filesystem().scan()
	await until(has.bind("later_setting"))
	same(has.call("kept_setting"), true)
	was_told("res://ai/unrelated.gd does not compile")
	for file in ["draft", "unrelated", "later"]:
		DirAccess.remove_absolute("res://ai/%s.gd" % file)
	EditorInterface.get_resource_filesystem().scan()
	await until(func(): return not has.call("kept_setting"))
	messages.all.clear()


func test_mistake_in_a_tree_is_printed_with_its_line():
	write("res://ai/trees/wrong.ron", "Tree(root:\n\tCount(to: 0))")
	await until(func(): return messages.all)
	was_told("res://ai/trees/wrong.ron:2: ")
	DirAccess.remove_absolute("res://ai/trees/wrong.ron")


func test_tree_is_in_the_file_dock_and_opens_sorties_editor():
	var path = "res://ai/trees/on_disk.ron"
	same(EditorInterface.get_resource_filesystem().get_file_type(path), "Resource")
	var command = ProjectSettings.globalize_path("user://sortie")
	write(command, '#!/bin/sh\necho "$@" >"$0.tmp" && mv "$0.tmp" "$0.arguments"\n')
	FileAccess.set_unix_permissions(command, FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_EXECUTE_OWNER)
	EditorInterface.get_editor_settings().set_setting("sortie/command", command)
	EditorInterface.edit_resource(load(path))
	await until(func(): return FileAccess.file_exists(command + ".arguments"))
	var wanted = "edit %s --attach Sortie's tests\n" % ProjectSettings.globalize_path(path)
	same(FileAccess.get_file_as_string(command + ".arguments"), wanted)


func test_inspector_has_the_trees_vars_and_warnings():
	var brain = brain_on("nothing", Node2D.new())
	same(brain._get_configuration_warnings(), PackedStringArray(["There is no res://ai/trees/nothing.ron."]))
	brain.tree = "on_disk"
	var vars = brain.get_property_list().filter(func(property): return property.name.begins_with("vars/"))
	same(vars.map(func(property): return property.type), [TYPE_FLOAT, TYPE_NODE_PATH, TYPE_ARRAY])
	same([brain.get("vars/speed"), vars[2].hint_string], [2.0, "Vector2"])
	brain.set("vars/speed", 3.0)
	same([brain.vars, brain._get_configuration_warnings().size()], [{"speed": 3.0}, 0])
	brain.set("vars/speed", brain.property_get_revert("vars/speed"))
	same(brain.vars, {})
