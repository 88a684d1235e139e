"""Problem sets on top of nbgrader: release them, mark them, and talk to Canvas and Moodle.

`student` is all that a problem set imports. A submission travels through `intake` (find it),
`layout` (recognise its cells), `runner` (run it in a `sandbox`), `marking` (judge the answers
outside), `gradebook` (store the marks), and then `report` and `export`.
"""
