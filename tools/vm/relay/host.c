// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The host's end: runs the machine, with the line as its descriptor 3. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "relay.h"

#define MACHINE_LINE	3
#define EXIT_TIMEOUT	124

static pid_t machine_pid;
static struct termios saved_termios;
static volatile sig_atomic_t terminal_is_raw, resized;

static void clean_up(void)
{
	/* User-mode Linux is a whole group of processes. */
	kill(-machine_pid, SIGKILL);
	waitpid(machine_pid, NULL, 0);
	if (terminal_is_raw)
		tcsetattr(STDIN_FILENO, TCSANOW, &saved_termios);
}

static void on_fatal_signal(int number)
{
	clean_up();
	_exit(number == SIGALRM ? EXIT_TIMEOUT : 128 + number);
}

static void on_resize(int)
{
	resized = true;
}

static void handle_signals(void)
{
	signal(SIGALRM, on_fatal_signal);
	signal(SIGHUP, on_fatal_signal);
	signal(SIGINT, on_fatal_signal);
	signal(SIGQUIT, on_fatal_signal);
	signal(SIGTERM, on_fatal_signal);
	signal(SIGWINCH, on_resize);
	signal(SIGPIPE, SIG_IGN);
}

/* Returns our end of the line. */
static int start_machine(const char *log, char **machine)
{
	int ends[2];

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "socketpair");
	machine_pid = must(fork(), "fork");
	if (machine_pid) {
		close(ends[1]);
		return ends[0];
	}

	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	close(ends[0]);
	dup2(ends[1], MACHINE_LINE);
	dup2(must(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"), STDIN_FILENO);
	dup2(must(open(log, O_WRONLY | O_APPEND | O_CLOEXEC), log), STDOUT_FILENO);
	dup2(STDOUT_FILENO, STDERR_FILENO);
	execvp(machine[0], machine);
	err(EXIT_RELAY, "%s", machine[0]);
}

/*
 * Keys go through unread only if the screen is the command's too: otherwise
 * it may belong to a pager further down the pipeline.
 */
static bool interactive(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static void make_terminal_raw(void)
{
	struct termios raw;

	must(tcgetattr(STDIN_FILENO, &saved_termios), "tcgetattr");
	raw = saved_termios;
	cfmakeraw(&raw);
	terminal_is_raw = true;
	must(tcsetattr(STDIN_FILENO, TCSANOW, &raw), "tcsetattr");
}

static void describe_terminal(int line)
{
	struct terminal terminal = {
		.stands_for = { interactive(), isatty(STDOUT_FILENO), isatty(STDERR_FILENO) },
	};

	ioctl(isatty(STDOUT_FILENO) ? STDOUT_FILENO : STDERR_FILENO, TIOCGWINSZ, &terminal.size);
	frame_send(line, FRAME_TERMINAL, &terminal, sizeof(terminal));
}

static void send_input(int line, size_t wanted)
{
	static char bytes[FRAME_MAX];
	ssize_t length = read(STDIN_FILENO, bytes, wanted < FRAME_MAX ? wanted : FRAME_MAX);

	frame_send(line, FRAME_STDIN, bytes, length < 0 ? 0 : length);
}

static void show_output(int fd, const struct frame *frame)
{
	if (write_all(fd, frame->bytes, frame->length))
		return;
	if (errno == EPIPE)
		exit(128 + SIGPIPE);
	err(EXIT_RELAY, "cannot write the command's output");
}

/* Returns the command's status once the machine has stopped. */
static int serve(int line)
{
	static struct frame frame;
	int status = EXIT_RELAY;
	bool connected = false;
	size_t wanted = 0;

	for (;;) {
		struct pollfd ready[] = {
			{ .fd = line, .events = POLLIN },
			{ .fd = wanted ? STDIN_FILENO : -1, .events = POLLIN },
		};

		if (resized && connected) {
			resized = false;
			describe_terminal(line);
		}
		if (poll(ready, 2, -1) < 0)
			continue;
		if (ready[1].revents) {
			send_input(line, wanted);
			wanted = 0;
		}
		if (!ready[0].revents)
			continue;
		if (!frame_receive(line, &frame))
			return status;

		switch (frame.type) {
		case FRAME_HELLO:
			if (interactive())
				make_terminal_raw();
			describe_terminal(line);
			connected = true;
			break;
		case FRAME_WANT_INPUT:
			wanted = frame.number;
			break;
		case FRAME_STDOUT:
			show_output(STDOUT_FILENO, &frame);
			break;
		case FRAME_STDERR:
			show_output(STDERR_FILENO, &frame);
			break;
		case FRAME_EXIT:
			status = (int)frame.number;
			connected = false;
			wanted = 0;
			frame_send(line, FRAME_GOODBYE, NULL, 0);
			break;
		default:
			errx(EXIT_RELAY, "the line is garbled");
		}
	}
}

int relay_host(unsigned int timeout, const char *log, char **machine)
{
	int line = start_machine(log, machine);

	atexit(clean_up);
	handle_signals();
	alarm(timeout);
	return serve(line);
}
