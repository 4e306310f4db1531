// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/anon_inodes.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "dev/stream.h"

/* The buffer is the reader's cost and not the store's, so a full store can be read. */
int kshape_stream_init(struct kshape_stream *stream, size_t size)
{
	mutex_init(&stream->lock);
	stream->state = !!stream->fill;
	stream->buffer = kvmalloc(size, KSHAPE_GFP);
	if (!stream->buffer)
		return -ENOMEM;
	stream->at = stream->buffer;
	stream->end = stream->buffer;
	stream->limit = stream->buffer + size;
	return 0;
}

void kshape_stream_free(struct kshape_stream *stream)
{
	mutex_destroy(&stream->lock);
	kvfree(stream->buffer);
	stream->free(stream);
}

static ssize_t read_locked(struct kshape_stream *stream, char __user *to, size_t size)
{
	size_t done = 0;
	int err = 0;

	while (done < size && !err) {
		size_t part = min_t(size_t, size - done, stream->end - stream->at);

		if (part) {
			if (copy_to_user(to + done, stream->at, part))
				return done ?: -EFAULT;
			stream->at += part;
			done += part;
		} else if (stream->state > 0) {
			stream->at = stream->buffer;
			stream->end = stream->buffer;
			stream->state = stream->fill(stream);
			err = kshape_yield();
		} else {
			return done ?: stream->state;
		}
	}
	return done ?: err;
}

static ssize_t stream_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct kshape_stream *stream = file->private_data;
	ssize_t ret;

	/* Only readers of this one file wait here, so a stalled copy holds up no writer. */
	if (mutex_lock_killable(&stream->lock))
		return -EINTR;
	ret = read_locked(stream, to, size);
	mutex_unlock(&stream->lock);
	return ret;
}

static long stream_ioctl(struct file *file, unsigned int number, unsigned long arg)
{
	struct kshape_stream *stream = file->private_data;
	struct kshape_fault fault;

	if (number != KSHAPE_IOC_FAULT)
		return -ENOTTY;
	if (mutex_lock_killable(&stream->lock))
		return -EINTR;
	fault = stream->fault;
	mutex_unlock(&stream->lock);
	return copy_to_user((void __user *)arg, &fault, sizeof(fault)) ? -EFAULT : 0;
}

static int stream_release(struct inode *inode, struct file *file)
{
	kshape_stream_free(file->private_data);
	return 0;
}

static const struct file_operations stream_fops = {
	.owner = THIS_MODULE,
	.read = stream_read,
	.unlocked_ioctl = stream_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.release = stream_release,
};

/* Takes over @stream, even if it fails or is an error pointer. */
struct file *kshape_stream_file(struct kshape_stream *stream)
{
	struct file *file;

	if (IS_ERR(stream))
		return ERR_CAST(stream);
	file = anon_inode_getfile("[kshape]", &stream_fops, stream, O_RDONLY);
	if (IS_ERR(file))
		kshape_stream_free(stream);
	return file;
}
