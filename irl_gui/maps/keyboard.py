"""Editing and recording from the keyboard alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from irl_engine.worlds.actions import DIAGONALS, GRID_ACTIONS, MOVES
from irl_gui.model.editor import Editor, Tool
from irl_gui.model.recorder import Recorder

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS = (_Key.Key_Up, _Key.Key_Right, _Key.Key_Down, _Key.Key_Left)
_DIAGONALS = (_Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_End, _Key.Key_Home)
_ENTER = (_Key.Key_Return, _Key.Key_Enter)

MAP_KEYS = {
    "Arrow keys": "Move the current cell",
    "Enter": "Use the tool there",
    "Shift+arrow keys": "Drag the tool: paint, draw a shape or select",
    "Ctrl+arrow keys": "Move the selection",
    "0 to 9, minus, point, F2 or double-click": "Type an exact value",
    "Esc": "Take back the stroke, drop the selection or stop recording",
    "Right-click": "Pick up a cell's ink",
    "Wheel": "Zoom",
    "Space+drag or middle-drag": "Pan",
    "Arrow keys, point, Enter (recording)": "Drive, stay in place, begin the next episode",
    "Home, Page Up, End, Page Down (recording)": "Drive diagonally, as on a numeric keypad",
}


def record_key(recorder: Recorder, event: QKeyEvent) -> bool:
    key = _Key(event.key())
    if key in _ARROWS:
        recorder.drive(_ARROWS.index(key))
    elif key in _DIAGONALS:
        recorder.drive(GRID_ACTIONS.index(DIAGONALS[_DIAGONALS.index(key)]))
    elif key == _Key.Key_Period:
        recorder.drive(len(MOVES))
    elif key in _ENTER:
        recorder.begin_episode()
    elif key == _Key.Key_Escape:
        recorder.stop()
    else:
        return False
    return True


def edit_key(editor: Editor, event: QKeyEvent) -> bool:
    key = _Key(event.key())
    if key in _ARROWS:
        _step(editor, _ARROWS.index(key), event.modifiers())
    elif key in _ENTER:
        editor.press(editor.cursor or (0, 0))
        editor.release()
    elif key == _Key.Key_Escape and (editor.stroking or editor.selection):
        editor.abort()
    else:
        return False
    return True


def _step(editor: Editor, direction: int, modifiers: Qt.KeyboardModifier) -> None:
    editor.point_at(None)
    if editor.cursor is None:
        editor.move_cursor((0, 0))
        return
    _, down, right = MOVES[direction]
    if modifiers & _Modifier.ControlModifier and editor.tool is Tool.SELECT and editor.selection:
        top, left = editor.selection[:2]
        editor.press((top, left))
        editor.drag((top + down, left + right))
        editor.release()
        return
    cell = editor.nearest((editor.cursor[0] + down, editor.cursor[1] + right))
    if modifiers & _Modifier.ShiftModifier:
        if not editor.stroking:
            editor.press(editor.cursor, may_carry=False)
        editor.drag(cell)
    else:
        editor.release()
        editor.move_cursor(cell)
