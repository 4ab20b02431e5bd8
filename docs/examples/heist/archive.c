/* The game's files, which PhysicsFS finds in a zip or a folder. */
#include <physfs.h>
#include <stdlib.h>

#include "heist.h"

static char *contents; /* of the latest file: wits needs them only until it asks for the next */

void open_archive(const char *path) {
    if (!PHYSFS_init(NULL) || !PHYSFS_mount(path, NULL, 1))
        die(path, PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()));
}

const void *read_asset(void *user, const char *path, size_t *size) {
    (void)user;
    PHYSFS_File *file = PHYSFS_openRead(path);
    if (!file) return NULL;
    PHYSFS_sint64 length = PHYSFS_fileLength(file);
    *size = (size_t)length;
    free(contents);
    contents = length < 0 ? NULL : malloc(*size + 1);
    bool whole = contents && PHYSFS_readBytes(file, contents, *size) == length;
    PHYSFS_close(file);
    return whole ? contents : NULL;
}

void close_archive(void) {
    free(contents);
    PHYSFS_deinit();
}
