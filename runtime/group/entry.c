/* Recording groups, and launching them. */
#include "runtime/error.h"
#include "runtime/group/group.h"
#include "runtime/route.h"

#include <stdlib.h>

static const group_device_functions *const device_groups = IF_DEVICE(&kiln_device_groups);

typedef struct {
  kiln_recorder recorder; /* first, so that the queue leads back here */
  kiln_group *group;
} recording;

static group_contents *contents_of(const kiln_recorder *recorder) {
  return ((const recording *)recorder)->group->contents;
}

/* ---- What a recording queue does ---- */

/* A device's route finds what it would refuse, and runs nothing. */
static kiln_status rehearse(const kiln_call *call) {
  /* A variant that was made at run time has no list of routes. */
  if (call->variant->device_routes && route_of(call)->kind == ROUTE_HYBRID)
    return kiln_refuse_in_recording(call_name(call), call->queue, "a hybrid operation computes on the host");
  kiln_room room = {WORKSPACE_REHEARSE, NULL, 0};
  kiln_call rehearsal = *call;
  rehearsal.room = &room;
  return call->queue->device->run(&rehearsal);
}

static kiln_status add_call(const kiln_call *call) {
  if (call->queue->device)
    TRY(rehearse(call));
  return kiln_append_call(contents_of(call->queue->recorder), call);
}

static kiln_status add_work(kiln_queue *q, const kiln_work *work) {
  if (q->device && work->why_not_captured)
    return kiln_refuse_in_recording(work->name, q, work->why_not_captured);
  return kiln_append_work(contents_of(q->recorder), q, work);
}

static kiln_status add_copy(kiln_queue *q, void *to, const void *from, size_t bytes) {
  const kiln_group *group = ((const recording *)q->recorder)->group;
  if (group->device)
    TRY(group->device->check_copy(q, to, from, bytes));
  return kiln_append_copy(contents_of(q->recorder), q, to, from, bytes);
}

static kiln_group *stop_recording(kiln_queue *q) {
  recording *innermost = (recording *)q->recorder;
  kiln_group *group = innermost->group;
  q->recorder = innermost->recorder.outer;
  free(innermost->recorder.variables);
  free(innermost);
  return group;
}

static void abandon(kiln_queue *q) {
  while (q->recorder)
    kiln_group_destroy(stop_recording(q));
}

/* ---- Planning ---- */

static void forget_plan(kiln_group *group) {
  kiln_free_group_plan(&group->plan);
  kiln_free_step_list(&group->steps);
}

static bool make_plan(kiln_group *group) {
  if (kiln_list_steps(group->contents, group->markers.push != NULL, &group->steps) &&
      kiln_plan_group(&group->steps, &group->plan))
    return true;
  forget_plan(group);
  return false;
}

kiln_status kiln_prepare_group(kiln_group *group) {
  if (group->is_planned)
    return KILN_OK;
  pthread_mutex_lock(&group->planning);
  const bool is_planned = group->is_planned || make_plan(group);
  group->is_planned = is_planned;
  pthread_mutex_unlock(&group->planning);
  return is_planned ? KILN_OK
                    : FAIL(KILN_OUT_OF_MEMORY, "group_launch", "no memory for the plan of group \"%.100s\"",
                           group->name);
}

/* ---- The interface ---- */

kiln_status kiln_group_begin(kiln_queue *q, const char *name) {
  TRY(kiln_check_queue("group_begin", q, KILN_PLATFORM));
  if (!name || !*name)
    return REFUSE("group_begin", "name is %s", name ? "empty" : "NULL");
  recording *made = malloc(sizeof *made);
  kiln_group *group = malloc(sizeof *group);
  group_contents *contents = kiln_new_contents(name);
  if (!made || !group || !contents) {
    free(made);
    free(group);
    kiln_release_contents(contents);
    return FAIL(KILN_OUT_OF_MEMORY, "group_begin", "no memory for a group");
  }
  *group = (kiln_group){
      .name = kiln_contents_name(contents), .contents = contents, .device = q->device ? device_groups : NULL};
  pthread_mutex_init(&group->planning, NULL);
  *made = (recording){{add_call, add_work, add_copy, abandon, group->name, q->recorder, NULL}, group};
  q->recorder = &made->recorder;
  return KILN_OK;
}

static kiln_status open_group(const kiln_queue *q, kiln_group *group) {
  group->markers = kiln_find_markers(device_groups ? device_groups->marker_libraries : NULL);
  return group->device ? group->device->open(q, group) : KILN_OK;
}

kiln_status kiln_group_end(kiln_queue *q, kiln_group **group) {
  TRY(kiln_check_queue("group_end", q, KILN_PLATFORM));
  if (!q->recorder)
    return REFUSE("group_end", "q is not recording a group");
  kiln_group *ended = stop_recording(q);
  kiln_status status = group ? open_group(q, ended) : KILN_OK;
  if (status == KILN_OK && q->recorder)
    status = kiln_append_contents("group_end", contents_of(q->recorder), ended->contents);
  if (status == KILN_OK && group)
    *group = ended;
  else
    kiln_group_destroy(ended);
  return status;
}

kiln_status kiln_group_launch(kiln_queue *q, kiln_group *group) {
  const char *caller = "group_launch";
  TRY(kiln_check_queue(caller, q, KILN_PLATFORM));
  if (!group)
    return REFUSE(caller, "group is NULL");
  if (!q->device != !group->device)
    return REFUSE(caller, "q is a %s queue, but group \"%.100s\" was recorded on %s",
                  q->device ? "device" : "host", group->name, q->device ? "the host" : "a device");
  if (group->device)
    TRY(group->device->check_queue(q, group));
  if (q->recorder)
    return kiln_append_contents(caller, contents_of(q->recorder), group->contents);
  TRY(kiln_prepare_group(group));
  begin_range(&group->markers, group->name);
  const kiln_status status = group->device ? group->device->launch(q, group) : kiln_launch_on_host(q, group);
  end_range(&group->markers, group->name);
  return status;
}

void kiln_group_destroy(kiln_group *group) {
  if (!group)
    return;
  if (group->on_device)
    group->device->close(group->on_device);
  forget_plan(group);
  kiln_release_contents(group->contents);
  pthread_mutex_destroy(&group->planning);
  free(group);
}
