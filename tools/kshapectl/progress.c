// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A line on the terminal while a load, a save or a restore is slow.  Much of such work is one
 * system call, so a thread draws the line, from counts that the kernel keeps anyway.
 */
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kshapectl.h"

#define TICKS_PER_SECOND	5
#define NS_PER_SECOND		1000000000
#define MEBIBYTE		1048576.0

struct traffic {
	bool known;
	uint64_t read;
	uint64_t written;
};

static struct {
	bool running;			/* these two are the main thread's */
	pthread_t thread;
	pthread_mutex_t lock;		/* guards the rest */
	pthread_cond_t stopped;
	bool stopping;
	enum stage stage;
	const char *command;
	unsigned long long input_size;	/* or 0 if it is not known */
	struct traffic before;
	struct kshape_store *store;	/* what is being built in, or NULL */
	int width;			/* of what is on the screen */
} progress = { .lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER };

static uint64_t count_after(const char *text, const char *name)
{
	const char *found = strstr(text, name);
	uint64_t count = 0;

	if (found)
		parse_digits(found + strlen(name), 10, &count);
	return count;
}

/* Unlike a file's offset, these also count for a pipe. */
static struct traffic traffic(void)
{
	FILE *file = fopen("/proc/self/io", "re");
	struct traffic counts = {};
	char text[64] = "";

	if (!file)
		return counts;
	counts.known = fread(text, 1, sizeof(text) - 1, file);
	fclose(file);
	counts.read = count_after(text, "rchar: ");
	counts.written = count_after(text, "wchar: ");
	return counts;
}

static void describe_stage(char *text, size_t size)
{
	struct traffic now = traffic();
	double read = (double)(now.read - progress.before.read) / MEBIBYTE;
	double total = (double)progress.input_size / MEBIBYTE;
	struct kshape_stat stat;

	if (progress.store && !kshape_stat(progress.store, &stat))
		snprintf(text, size, "building; the store has %.1f MiB",
			 (double)stat.bytes / MEBIBYTE);
	else if (progress.stage == STAGE_BUILDING)
		snprintf(text, size, "building");
	else if (!now.known)
		snprintf(text, size, progress.stage == STAGE_WRITING ? "writing" : "reading");
	else if (progress.stage == STAGE_WRITING)
		snprintf(text, size, "%.1f MiB written",
			 (double)(now.written - progress.before.written) / MEBIBYTE);
	else if (!progress.input_size)
		snprintf(text, size, "%.1f MiB read", read);
	else if (read < total)
		snprintf(text, size, "%.1f of %.1f MiB read (%d%%)", read, total,
			 (int)(100 * read / total));
	else
		snprintf(text, size, "%.1f MiB read; checking it", total);
}

/* Spaces wipe the line before, so that any terminal will do. */
static void draw(const char *line)
{
	struct winsize screen = {};
	int width = (int)strlen(line);

	/* A job in the background leaves the prompt alone. */
	if (tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	if (!ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) && screen.ws_col)
		width = MIN(width, screen.ws_col - 1);
	dprintf(STDERR_FILENO, "%-*.*s\r", progress.width, width, line);
	progress.width = width;
}

/* Return: Whether the work still goes on after the next tick. */
static bool await_tick(void)
{
	struct timespec end;

	clock_gettime(CLOCK_MONOTONIC, &end);
	end.tv_nsec += NS_PER_SECOND / TICKS_PER_SECOND;
	end.tv_sec += end.tv_nsec / NS_PER_SECOND;
	end.tv_nsec %= NS_PER_SECOND;
	if (!progress.stopping)
		pthread_cond_clockwait(&progress.stopped, &progress.lock, CLOCK_MONOTONIC, &end);
	return !progress.stopping;
}

static long long milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void *show_progress(void *unused)
{
	long long start = milliseconds();

	pthread_mutex_lock(&progress.lock);
	while (await_tick()) {
		long long seconds = (milliseconds() - start) / 1000;
		char stage[64], line[128];

		if (!seconds)
			continue;
		describe_stage(stage, sizeof(stage));
		snprintf(line, sizeof(line), "%s: %lld s, %s", progress.command, seconds, stage);
		draw(line);
	}
	if (progress.width)
		draw("");
	pthread_mutex_unlock(&progress.lock);
	return unused;
}

/* Return: false if somebody is typing the input, on whose line nothing must be drawn. */
static bool measure_input(const struct request *request)
{
	const char *path = request->operand[OPERAND_FILE] ?: "-";
	bool is_stdin = !strcmp(path, "-") || !strcmp(path, "/dev/stdin");
	struct stat file;

	if (!(is_stdin ? fstat(STDIN_FILENO, &file) : stat(path, &file)) && S_ISREG(file.st_mode))
		progress.input_size = file.st_size;
	return !is_stdin || !isatty(STDIN_FILENO);
}

/* If there is no thread to be had, the work goes on without the line. */
void progress_start(const struct request *request, enum stage stage)
{
	sigset_t all, before;

	if (!isatty(STDERR_FILENO) || (stage == STAGE_READING && !measure_input(request)))
		return;
	progress.command = request->command->name;
	progress.stage = stage;
	progress.before = traffic();
	/* Signals are for the thread that does the work. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	progress.running = !pthread_create(&progress.thread, NULL, show_progress, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* @store, unless it is NULL, stays open until progress_stop(). */
void progress_build(struct kshape_store *store)
{
	pthread_mutex_lock(&progress.lock);
	progress.stage = STAGE_BUILDING;
	progress.store = store;
	pthread_mutex_unlock(&progress.lock);
}

/* Wipe the line, if there is one.  Any message does this first. */
void progress_stop(void)
{
	if (!progress.running)
		return;
	pthread_mutex_lock(&progress.lock);
	progress.stopping = true;
	pthread_cond_signal(&progress.stopped);
	pthread_mutex_unlock(&progress.lock);
	pthread_join(progress.thread, NULL);
	progress.running = false;
}
