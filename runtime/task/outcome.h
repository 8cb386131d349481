/* From a task's recorded decision to its recorded outcome, whoever is left to write that. */
#pragma once

#include "task/task.h"

/* From this call on, the task is owed an outcome. */
int task_record_admission(struct container *c, struct task *task, struct error *err);
/*
 * Works out and records the outcome of a task whose process has ended. With `syncs_meanwhile` the caller can
 * do other work until it calls task_await_receipt().
 */
void task_conclude(struct container *c, struct task *task, struct exit_status exit, bool syncs_meanwhile);
void task_await_receipt(struct container *c, struct task *task);
/* Like task_conclude(), for one that `cause` kept from running: a refusal, or an error. */
void task_conclude_failed(struct container *c, struct task *task, const struct error *cause);
/* Waits for the outcomes that are being recorded, and records those that nobody is left to. */
void tasks_settle(struct container *c);
/* Gives each task that is still running the reason for its coming end. */
void tasks_note_stop(const struct container *c, enum ending ending, const char *reason);
