// Models, through to their poses and what they collide as.
#include "harness.h"
#include "models/samples.h"
#include "models/solids.h"
#include "support/forge.h"
#include "support/rigged.h"

enum {
    GLTF,
    GLB,
    OBJ,
    MD3,
    MDL,
    RIGGED,
};

static void pose_clips(const fw_rig *rig) {
    fw_frame *nodes = FW_NEW_ARRAY(FW_MEM_GENERAL, fw_frame, rig->nodes.count);
    for (uint32_t clip = 0; clip < rig->clips.count && clip < 8; clip++) {
        fw_scene_layer layer = {
            (uint16_t)clip, 0, (uint16_t)rig->nodes.count, clip % 2, rig->clips.items[clip].seconds * 0.6f, 0.7f};
        fw_pose_rig(rig, &layer, 1, nodes);
        for (uint32_t i = 0; i < rig->vertices.count && i < 16; i++) {
            fw_skin_frame(rig, nodes, &rig->vertices.items[i].influence);
        }
    }
    fw_free(nodes);
}

static bool read_model(fw_vfs *vfs, const char *path) {
    fw_error error;
    fw_model_data *model = fw_load_model_skin(vfs, path, fw_name_ends_with(path, ".mdl"), &error);
    if (!model) {
        require(strstr(error.message, "models/"), "the error names no file: %s", error.message);
        fw_print("%s", error.message);
        return false;
    }
    check_model(model);
    pose_clips(&model->rig);
    for (int kind = 0; kind <= FW_MODEL_BOX; kind++) {
        fw_model_solids_destroy(fw_build_model_solids(model, fw_usable_model_scale(model, 1), (fw_model_shape)kind));
    }
    fw_model_destroy(model);
    return true;
}

static bool run(fw_reader input) {
    static const fuzz_format formats[] = {
        [GLTF] = {read_model, .files = {"models/a.gltf", "models/data.bin"}},
        [GLB] = {read_model, .files = {"models/a.glb"}},
        [OBJ] = {read_model, .files = {"models/a.obj", "models/a.mtl"}},
        [MD3] = {read_model, .files = {"models/a.md3", "models/a_default.skin"}},
        [MDL] = {read_model, .files = {"models/a.mdl", "models/a.vvd", "models/a.dx90.vtx", "models/a.phy"}},
        [RIGGED] = {read_model, .files = {"models/a.gltf", "models/arm.bin"}},
    };
    return fuzz_run_format(formats, FW_COUNT(formats), input);
}

static void add_and_free(fuzz_seeds *seeds, fw_bytes bytes) {
    fuzz_add_part(seeds, bytes.data, bytes.size);
    fw_free(bytes.data);
}

static void seed(fuzz_seeds *seeds) {
    fuzz_begin_seed(seeds, GLTF);
    add_and_free(seeds, sample_gltf(""));
    add_and_free(seeds, sample_buffer());
    fuzz_end_seed(seeds, "gltf");
    fuzz_begin_seed(seeds, GLB);
    add_and_free(seeds, sample_glb(""));
    fuzz_end_seed(seeds, "glb");
    fuzz_begin_seed(seeds, MD3);
    add_and_free(seeds, sample_md3("textures/a.tga"));
    fuzz_end_seed(seeds, "md3");
    static const char *const skins[] = {"", "surface,textures/b.tga\ntag_a,\n"};
    for (size_t i = 0; i < FW_COUNT(skins); i++) {
        fuzz_begin_seed(seeds, MD3);
        add_and_free(seeds, sample_md3("textures/a.tga"));
        fuzz_add_part(seeds, skins[i], strlen(skins[i]));
        fuzz_end_seed(seeds, i ? "md3_skin" : "md3_empty_skin");
    }
    fuzz_seed_file(seeds, GLTF, TEST_SOURCE_DIR, "content/models/crate.gltf");

    const char *folder = scratch_folder();
    write_rigged(folder, "a.gltf", "'path':'scale'}}",
                 "'path':'scale'}},{'sampler':0,'target':{'node':1,'path':'scale'}}");
    fuzz_begin_seed(seeds, RIGGED);
    fuzz_add_file(seeds, folder, "a.gltf");
    fuzz_add_file(seeds, folder, "arm.bin");
    fuzz_end_seed(seeds, "rigged");

    static const mdl_desc variants[] = {{.version = 44, .has_runs = true},
                                        {.version = 48, .is_folded = true, .turn_flags = 2},
                                        {.version = 49, .is_widened = true, .turn_flags = 8}};
    for (size_t i = 0; i < FW_COUNT(variants); i++) {
        const mdl_files *made = mdl_of(variants[i]);
        const blob *parts[] = {&made->mdl, &made->vvd, &made->vtx, &made->phy};
        fuzz_begin_seed(seeds, MDL);
        for (size_t part = 0; part < FW_COUNT(parts); part++) {
            fuzz_add_part(seeds, parts[part]->data, parts[part]->size);
        }
        char name[32];
        fw_format(name, sizeof name, "mdl_%d", variants[i].version);
        fuzz_end_seed(seeds, name);
    }
}

const fuzz_target fuzz_models = {"models", run, seed, 8 << 10};
