#include "vfs/folder.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/thread.h"

// A name on disk. If it was searched as a folder, the names in it are remembered until it changes, so a miss costs one
// system call for each folder on the way, however full they are.
typedef struct node {
    char *name;
    uint64_t stamp;
    FW_ARRAY(struct node) children; // In name order
} node;

struct fw_folder {
    fw_mutex lock; // Guards the children of `top`
    node top;
};

static void forget_children(node *parent) {
    for (uint32_t i = 0; i < parent->children.count; i++) {
        forget_children(&parent->children.items[i]);
        fw_free(parent->children.items[i].name);
    }
    fw_array_free(&parent->children);
}

fw_folder *fw_folder_open(const char *os_path) {
    fw_folder *folder = FW_NEW(FW_MEM_FILES, fw_folder);
    folder->top.name = fw_strdup(FW_MEM_FILES, os_path);
    return folder;
}

void fw_folder_close(fw_folder *folder) {
    forget_children(&folder->top);
    fw_free(folder->top.name);
    fw_free(folder);
}

const char *fw_folder_os_path(const fw_folder *folder) {
    return folder->top.name;
}

static void add_child(const char *name, void *user) {
    node *parent = user;
    fw_array_push(&parent->children, FW_MEM_FILES, (node){.name = fw_strdup(FW_MEM_FILES, name)});
}

static int by_name(const void *a, const void *b) {
    const node *first = a;
    const node *second = b;
    int order = fw_name_compare(first->name, second->name);
    return order ? order : strcmp(second->name, first->name);
}

static void refresh(node *parent, const char *os_path) {
    uint64_t stamp = fw_os_change_stamp(os_path);
    if (stamp && stamp == parent->stamp) {
        return;
    }
    parent->stamp = stamp;
    forget_children(parent);
    fw_os_list_folder(os_path, add_child, parent);
    if (parent->children.count > 1) {
        qsort(parent->children.items, parent->children.count, sizeof(node), by_name);
    }
}

// The first child of that name, or where it would stand.
static uint32_t first_child(const node *parent, const char *name) {
    uint32_t low = 0;
    uint32_t high = parent->children.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (fw_name_compare(parent->children.items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool child_is(const node *parent, uint32_t index, const char *name) {
    return index < parent->children.count && fw_name_equal(parent->children.items[index].name, name);
}

// Copies the path's first part, and gives the rest, or NULL if it was the last.
static const char *split_path(const char *path, char part[FW_VFS_PATH_SIZE]) {
    size_t length = strcspn(path, "/");
    fw_copy_text(part, length + 1, path);
    return path[length] ? path + length + 1 : NULL;
}

static bool append_name(char os_path[FW_OS_PATH_SIZE], size_t length, const char *name) {
    os_path[length] = '/';
    return length + 2 < FW_OS_PATH_SIZE && fw_copy_text(os_path + length + 1, FW_OS_PATH_SIZE - length - 1, name);
}

// Extends `os_path`, the parent's, to the file. Every spelling is tried, since "Maps" may stand beside "maps".
static bool search(node *parent, const char *path, char os_path[FW_OS_PATH_SIZE]) {
    char part[FW_VFS_PATH_SIZE];
    const char *rest = split_path(path, part);
    size_t length = strlen(os_path);
    refresh(parent, os_path);
    for (uint32_t i = first_child(parent, part); child_is(parent, i, part); i++) {
        node *child = &parent->children.items[i];
        if (append_name(os_path, length, child->name) &&
            (rest ? search(child, rest, os_path) : fw_os_path_kind(os_path) == FW_PATH_FILE)) {
            return true;
        }
    }
    return false;
}

static bool is_within(const char *real_path, const char *real_top) {
    size_t length = strlen(real_top);
    return strncmp(real_path, real_top, length) == 0 && (length == 1 || !real_path[length] || real_path[length] == '/');
}

static bool stays_inside(const fw_folder *folder, const char *os_path) {
    char real_top[FW_OS_PATH_SIZE];
    char real_path[FW_OS_PATH_SIZE];
    return fw_os_real_path(folder->top.name, real_top) && fw_os_real_path(os_path, real_path) &&
           is_within(real_path, real_top);
}

fw_folder_match fw_folder_find(fw_folder *folder, const char *path, char os_path[FW_OS_PATH_SIZE]) {
    fw_copy_text(os_path, FW_OS_PATH_SIZE, folder->top.name);
    fw_lock(&folder->lock);
    bool found = search(&folder->top, path, os_path);
    fw_unlock(&folder->lock);
    if (!found) {
        return FW_FOLDER_MISSING;
    }
    return stays_inside(folder, os_path) ? FW_FOLDER_FOUND : FW_FOLDER_OUTSIDE;
}

typedef struct walk {
    const struct walk *parent;
    const char *real_top, *prefix;
    fw_vfs_visitor *visit;
    void *user;
    char real_path[FW_OS_PATH_SIZE];
    char path[FW_VFS_PATH_SIZE]; // Empty, or ends with a slash
} walk;

static bool loops_back(const walk *step) {
    for (const walk *above = step->parent; above; above = above->parent) {
        if (strcmp(above->real_path, step->real_path) == 0) {
            return true;
        }
    }
    return false;
}

static bool resolve_child(walk *step, const char *name) {
    char os_path[FW_OS_PATH_SIZE];
    return fw_format(os_path, sizeof os_path, "%s/%s", step->parent->real_path, name) &&
           fw_os_real_path(os_path, step->real_path) && is_within(step->real_path, step->real_top);
}

static void walk_name(const char *name, void *user) {
    const walk *parent = user;
    walk step = *parent;
    step.parent = parent;
    if (strchr(name, '\\') || !fw_format(step.path, sizeof step.path, "%s%s/", parent->path, name) ||
        !(fw_name_starts_with(step.path, step.prefix) || fw_name_starts_with(step.prefix, step.path)) ||
        !resolve_child(&step, name)) {
        return;
    }
    fw_path_kind kind = fw_os_path_kind(step.real_path);
    if (kind == FW_PATH_FOLDER && !loops_back(&step)) {
        fw_os_list_folder(step.real_path, walk_name, &step);
    } else if (kind == FW_PATH_FILE && fw_name_starts_with(parent->path, step.prefix)) {
        step.path[strlen(step.path) - 1] = 0;
        step.visit(step.path, step.user);
    }
}

void fw_folder_list(const fw_folder *folder, const char *prefix, fw_vfs_visitor *visit, void *user) {
    walk top = {.prefix = prefix, .visit = visit, .user = user};
    top.real_top = top.real_path;
    if (fw_os_real_path(folder->top.name, top.real_path)) {
        fw_os_list_folder(top.real_path, walk_name, &top);
    }
}

// Extends `os_path`, the top's, through those of the path's folders that exist, and gives what is left of the path.
static const char *follow_folders(node *parent, const char *path, char os_path[FW_OS_PATH_SIZE]) {
    char part[FW_VFS_PATH_SIZE];
    for (const char *rest; (rest = split_path(path, part)); path = rest) {
        refresh(parent, os_path);
        uint32_t index = first_child(parent, part);
        if (!child_is(parent, index, part)) {
            break;
        }
        parent = &parent->children.items[index];
        append_name(os_path, strlen(os_path), parent->name);
    }
    return path;
}

bool fw_folder_find_place(fw_folder *folder, const char *path, char os_path[FW_OS_PATH_SIZE], fw_error *error) {
    if (!fw_os_make_folders(folder->top.name, error)) {
        return false;
    }
    fw_folder_match match = fw_folder_find(folder, path, os_path);
    bool inside = match == FW_FOLDER_FOUND;
    if (match == FW_FOLDER_MISSING) {
        fw_copy_text(os_path, FW_OS_PATH_SIZE, folder->top.name);
        fw_lock(&folder->lock);
        const char *rest = follow_folders(&folder->top, path, os_path);
        fw_unlock(&folder->lock);
        inside = stays_inside(folder, os_path);
        if (!append_name(os_path, strlen(os_path), rest)) {
            return fw_fail(error, "%s: the path is too long", path);
        }
    }
    return inside || fw_fail(error, "%s: cannot write: a link leads out of %s", path, folder->top.name);
}
