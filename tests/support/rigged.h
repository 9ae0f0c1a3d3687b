// A small animated glTF file. In the file's metres and axes:
//   "shoulder" is at (0 1 0), and "hand" 1 above it. A strip that faces -Z, of the material "team", runs from y = 1 to
//   3 between x = -0.25 and 0.25. Its foot follows the shoulder, its top at x = 0.25 the hand, and the last corner
//   both. "flag" is at (2 0 0) and has an unskinned copy of the strip, which is black and glows green.
// Each clip lasts 2 s:
//   "bend" turns the hand 90 degrees about +Z; "hop" steps the shoulder up by 2 at its end; "grow" triples the flag;
//   "glide" takes the flag to (4 0 0) on a cubic curve that sets off upwards at 4 a second.
#pragma once

#include "support/support.h"

#define METRE (1 / 0.0254f)

// Writes NAME and arm.bin. Every `from` in the text, if that is not NULL, becomes `to`.
void write_rigged(const char *folder, const char *name, const char *from, const char *to);
