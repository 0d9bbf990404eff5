// Schedules tasks that wait for each other: a topological order, then the earliest and latest start of each.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROJECTS = 160, TASKS = 3000, ESTIMATES = 10 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int32_t *items; int64_t len, capacity; } List;
typedef struct { int64_t duration, earliest, latest; int32_t waiting; List successors; } Task;

static int64_t min(int64_t a, int64_t b) { return b < a ? b : a; }
static int64_t max(int64_t a, int64_t b) { return b > a ? b : a; }

static void push(List *list, int32_t item) {
    if (list->len == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof *list->items);
    }
    list->items[list->len++] = item;
}

// Tasks wait only for those before them in a hidden order, so there is no cycle.
static Task *random_project(Rng *rng) {
    Task *tasks = calloc(TASKS, sizeof *tasks);
    int32_t *hidden = calloc(TASKS, sizeof *hidden);
    for (int64_t i = 0; i < TASKS; i++) {
        int64_t other = below(rng, i + 1);
        hidden[i] = hidden[other];
        hidden[other] = i;
    }
    for (int64_t i = 1; i < TASKS; i++)
        for (int64_t n = below(rng, 7); n > 0; n--)
            push(&tasks[hidden[i - 1 - below(rng, min(i, 200))]].successors, hidden[i]);
    free(hidden);
    return tasks;
}

// Kahn's algorithm. The result serves as its own queue.
static List topological_order(Task *tasks, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < tasks[i].successors.len; j++) tasks[tasks[i].successors.items[j]].waiting++;
    List order = {0};
    for (int64_t i = 0; i < count; i++)
        if (tasks[i].waiting == 0) push(&order, i);
    for (int64_t done = 0; done < order.len; done++) {
        List next = tasks[order.items[done]].successors;
        for (int64_t j = 0; j < next.len; j++)
            if (--tasks[next.items[j]].waiting == 0) push(&order, next.items[j]);
    }
    return order;
}

// Sets the starts, and gives the length of the whole project.
static int64_t schedule(Task *tasks, const int32_t *order, int64_t count) {
    for (int64_t i = 0; i < count; i++) tasks[i].earliest = 0;
    int64_t length = 0;
    for (int64_t i = 0; i < count; i++) {
        const Task *task = &tasks[order[i]];
        int64_t finish = task->earliest + task->duration;
        length = max(length, finish);
        for (int64_t j = 0; j < task->successors.len; j++) {
            Task *next = &tasks[task->successors.items[j]];
            next->earliest = max(next->earliest, finish);
        }
    }
    for (int64_t i = count - 1; i >= 0; i--) {
        Task *task = &tasks[order[i]];
        int64_t deadline = length;
        for (int64_t j = 0; j < task->successors.len; j++)
            deadline = min(deadline, tasks[task->successors.items[j]].latest);
        task->latest = deadline - task->duration;
    }
    return length;
}

int main(void) {
    Rng rng = {104};
    int64_t days = 0, slack = 0;
    for (int64_t project = 0; project < PROJECTS; project++) {
        Task *tasks = random_project(&rng);
        List order = topological_order(tasks, TASKS);
        for (int64_t estimate = 0; estimate < ESTIMATES; estimate++) {
            for (int64_t i = 0; i < TASKS; i++) tasks[i].duration = 1 + below(&rng, 30);
            days += schedule(tasks, order.items, order.len);
            for (int64_t i = 0; i < TASKS; i++) slack += tasks[i].latest - tasks[i].earliest;
        }
        for (int64_t i = 0; i < TASKS; i++) free(tasks[i].successors.items);
        free(order.items);
        free(tasks);
    }
    printf("%" PRId64 " days\n%" PRId64 " of slack\n", days, slack);
}
