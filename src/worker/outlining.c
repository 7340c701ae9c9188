#include "worker/outlining.h"

#include "protocol/beacon.h"
#include "protocol/socket.h"
#include "suite/programs.h"
#include "worker/opencl/outline.h"

static json_t *outline_program(Device *device, const Program *program) {
    beacon_begin("building %s", program->name);
    g_autoptr(GError) failure = NULL;
    const Build *build = build_program(device, program, &(Variant){0}, &failure);
    return json_pack("{s:o, s:o}", "text", json_from_text(program->text), build ? "kernels" : "failure",
                     build ? outline_kernels(device, build) : json_from_text(failure->message));
}

json_t *outlining_answer(Session *session, const json_t *request, GError **error) {
    if (!session_device(session, error))
        return NULL;
    g_autofree char *path = protocol_to_path(json_object_get(request, "path"));
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) defines = json_get_strv(request, "defines");
    Programs *programs = programs_new(folder);
    ProgramRequest wanted = {.anchor = path,
                             .location = "init",
                             .file = path,
                             .defines = (const char *const *)defines,
                             .options = ""};
    const Program *program = programs_get(programs, &wanted, error);
    json_t *reply = program ? outline_program(session->device, program) : NULL;
    programs_free(programs);
    return reply;
}
