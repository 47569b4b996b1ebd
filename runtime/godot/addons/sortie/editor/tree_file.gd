@tool
@icon("../icons/brain.svg")
class_name SortieTreeFile
extends Resource
## A file in the tree folder. Double-click it to open Sortie's editor.
