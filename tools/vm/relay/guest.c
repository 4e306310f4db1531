// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The guest's end: runs the command, on a terminal wherever the host has one. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "relay.h"

/* Half of what a serial line takes before it throttles. */
#define SERIAL_INPUT_MAX 2048

struct guest {
	int line;
	int pty;		/* the master */
	int streams[3];		/* our ends of the command's descriptors, or -1 */
	pid_t command;
	struct frame input;
	size_t input_done;
};

static int open_line(const char *device)
{
	int line = must(open(device, O_RDWR | O_NOCTTY | O_CLOEXEC), device);
	struct termios raw;

	if (!tcgetattr(line, &raw)) {
		cfmakeraw(&raw);
		must(tcsetattr(line, TCSANOW, &raw), device);
	}
	return line;
}

static void receive(struct guest *guest, struct frame *frame)
{
	if (!frame_receive(guest->line, frame))
		errx(EXIT_RELAY, "the host has gone");
}

/* Returns the slave. */
static int open_pty(struct guest *guest, const struct terminal *terminal)
{
	struct termios termios;
	int slave;

	must(openpty(&guest->pty, &slave, NULL, NULL, &terminal->size), "openpty");
	fcntl(guest->pty, F_SETFD, FD_CLOEXEC);
	fcntl(slave, F_SETFD, FD_CLOEXEC);

	/* Unless it is raw, the host's terminal adds the carriage returns. */
	if (!terminal->stands_for[STDIN_FILENO] && !tcgetattr(slave, &termios)) {
		termios.c_oflag &= ~OPOST;
		tcsetattr(slave, TCSANOW, &termios);
	}
	return slave;
}

static void start_command(struct guest *guest, const struct terminal *terminal, char **command)
{
	int slave = open_pty(guest, terminal);
	int theirs[3];

	for (int fd = 0; fd < 3; fd++) {
		int ends[2] = { guest->pty, slave };
		bool reversed = fd == STDIN_FILENO && !terminal->stands_for[fd];

		if (!terminal->stands_for[fd])
			must(pipe2(ends, O_CLOEXEC), "pipe");
		guest->streams[fd] = ends[reversed];
		theirs[fd] = ends[!reversed];
		fcntl(guest->streams[fd], F_SETFL, O_NONBLOCK);
	}

	guest->command = must(fork(), "fork");
	if (guest->command) {
		for (int fd = 0; fd < 3; fd++)
			if (theirs[fd] != slave)
				close(theirs[fd]);
		return;
	}

	setsid();
	if (terminal->stands_for[STDIN_FILENO])
		ioctl(slave, TIOCSCTTY, 0);
	for (int fd = 0; fd < 3; fd++)
		dup2(theirs[fd], fd);
	execvp(command[0], command);
	err(errno == ENOENT ? 127 : 126, "%s", command[0]);
}

static void close_stream(struct guest *guest, int fd)
{
	if (guest->streams[fd] != guest->pty)
		close(guest->streams[fd]);
	guest->streams[fd] = -1;
}

static void ask_for_input(struct guest *guest)
{
	uint32_t wanted = isatty(guest->line) ? SERIAL_INPUT_MAX : FRAME_MAX;

	frame_send(guest->line, FRAME_WANT_INPUT, &wanted, sizeof(wanted));
}

static bool input_is_pending(const struct guest *guest)
{
	return guest->input_done < guest->input.length;
}

static void feed_command(struct guest *guest)
{
	ssize_t done = write(guest->streams[STDIN_FILENO], guest->input.bytes + guest->input_done,
			     guest->input.length - guest->input_done);

	if (done < 0) {
		if (errno != EAGAIN)
			close_stream(guest, STDIN_FILENO);
		return;
	}
	guest->input_done += done;
	if (!input_is_pending(guest))
		ask_for_input(guest);
}

static void hear_host(struct guest *guest)
{
	static struct frame frame;

	receive(guest, &frame);
	if (frame.type == FRAME_TERMINAL) {
		ioctl(guest->pty, TIOCSWINSZ, &frame.terminal.size);
	} else if (frame.length) {
		guest->input = frame;
		guest->input_done = 0;
	} else {
		close_stream(guest, STDIN_FILENO);
	}
}

/* Returns whether there was any. */
static bool forward_output(struct guest *guest, int fd)
{
	static char bytes[FRAME_MAX];
	ssize_t length = read(guest->streams[fd], bytes, sizeof(bytes));

	if (length > 0)
		frame_send(guest->line, fd == STDOUT_FILENO ? FRAME_STDOUT : FRAME_STDERR,
			   bytes, length);
	else if (!length)
		close_stream(guest, fd);
	return length > 0;
}

static void serve_until_exit(struct guest *guest)
{
	int exited = must((int)syscall(SYS_pidfd_open, guest->command, 0), "pidfd_open");

	ask_for_input(guest);
	for (;;) {
		int input = input_is_pending(guest) ? guest->streams[STDIN_FILENO] : -1;
		struct pollfd ready[] = {
			{ .fd = input, .events = POLLOUT },
			{ .fd = guest->streams[STDOUT_FILENO], .events = POLLIN },
			{ .fd = guest->streams[STDERR_FILENO], .events = POLLIN },
			{ .fd = guest->line, .events = POLLIN },
			{ .fd = exited, .events = POLLIN },
		};

		must(poll(ready, 5, -1), "poll");
		if (ready[STDIN_FILENO].revents)
			feed_command(guest);
		for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
			if (ready[fd].revents)
				forward_output(guest, fd);
		if (ready[3].revents)
			hear_host(guest);
		if (ready[4].revents)
			return;
	}
}

static uint32_t finish_command(struct guest *guest)
{
	int status;

	/* Whatever it left in the background could keep writing for ever. */
	kill(-guest->command, SIGKILL);
	must(waitpid(guest->command, &status, 0), "waitpid");
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		while (forward_output(guest, fd))
			;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int relay_guest(const char *device, char **command)
{
	static struct guest guest;
	static struct frame frame;
	uint32_t status;

	guest.line = open_line(device);
	frame_send(guest.line, FRAME_HELLO, NULL, 0);
	receive(&guest, &frame);
	start_command(&guest, &frame.terminal, command);

	signal(SIGPIPE, SIG_IGN);
	serve_until_exit(&guest);

	status = finish_command(&guest);
	frame_send(guest.line, FRAME_EXIT, &status, sizeof(status));
	do {
		receive(&guest, &frame);
	} while (frame.type != FRAME_GOODBYE);
	return 0;
}
