#include "support/rigged.h"

#include "base/text.h"

// With single quotes for double ones.
static const char text[] =
    "{'asset':{'version':'2.0'},"
    "'scenes':[{'nodes':[0,2,3]}],"
    "'nodes':["
    "{'mesh':0,'skin':0,'translation':[9,9,9]},"
    "{'name':'hand','translation':[0,1,0]},"
    "{'name':'shoulder','translation':[0,1,0],'children':[1]},"
    "{'name':'flag','mesh':1,'translation':[2,0,0]}],"
    "'skins':[{'joints':[2,1],'inverseBindMatrices':2}],"
    "'meshes':["
    "{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':8},'indices':9,'material':0}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':9,'material':1}]}],"
    "'materials':["
    "{'name':'team'},"
    "{'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]},'emissiveFactor':[0,1,0]}],"
    "'animations':["
    "{'name':'bend','samplers':[{'input':3,'output':4}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]},"
    "{'name':'hop','samplers':[{'input':3,'output':5,'interpolation':'STEP'}],"
    "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]},"
    "{'name':'glide','samplers':[{'input':3,'output':6,'interpolation':'CUBICSPLINE'}],"
    "'channels':[{'sampler':0,'target':{'node':3,'path':'translation'}}]},"
    "{'name':'grow','samplers':[{'input':3,'output':7}],"
    "'channels':[{'sampler':0,'target':{'node':3,'path':'scale'}}]}],"
    "'accessors':["
    "{'bufferView':0,'byteOffset':0,'componentType':5126,'count':4,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':112,'componentType':5126,'count':2,'type':'MAT4'},"
    "{'bufferView':0,'byteOffset':240,'componentType':5126,'count':2,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':248,'componentType':5126,'count':2,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':280,'componentType':5126,'count':2,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':304,'componentType':5126,'count':6,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':376,'componentType':5126,'count':2,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':400,'componentType':5121,'count':4,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':416,'componentType':5121,'count':6,'type':'SCALAR'}],"
    "'bufferViews':[{'buffer':0,'byteLength':424}],"
    "'buffers':[{'byteLength':424,'uri':'arm.bin'}]}";

// clang-format off
static const struct {
    float positions[12], weights[16], matrices[32], times[2], bend[8], hop[6], glide[18], grow[6];
    uint8_t joints[16], indices[8];
} data = {
    {-0.25f, 1, 0,  0.25f, 1, 0,  0.25f, 3, 0,  -0.25f, 3, 0},
    {1, 0, 0, 0,  1, 0, 0, 0,  0, 1, 0, 0,  2, 2, 0, 0},
    {1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, -1, 0, 1,    1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, -2, 0, 1},
    {0, 2},
    {0, 0, 0, 1,  0, 0, -0.70710678f, -0.70710678f}, // The other sign of the same turn
    {0, 1, 0,  0, 3, 0},
    {0, 0, 0,  2, 0, 0,  0, 4, 0,    0, 0, 0,  4, 0, 0,  0, 0, 0},
    {1, 1, 1,  3, 3, 3},
    {0, 1, 0, 0,  0, 1, 0, 0,  0, 1, 0, 0,  0, 1, 0, 0},
    {3, 2, 1, 3, 1, 0},
};
// clang-format on

void write_rigged(const char *folder, const char *name, const char *from, const char *to) {
    fw_string out = {0};
    const char *rest = text;
    require(!from || strstr(text, from), "the sample lacks %s", from);
    for (const char *found; from && (found = strstr(rest, from)); rest = found + strlen(from)) {
        fw_string_format(&out, "%.*s%s", (int)(found - rest), rest, to);
    }
    fw_string_format(&out, "%s", rest);
    for (char *at = out.items; (at = strchr(at, '\''));) {
        *at = '"';
    }
    write_text_file(folder, name, out.items);
    write_file(folder, "arm.bin", &data, sizeof data);
    fw_array_free(&out);
}
