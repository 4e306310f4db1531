// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Files that map a typed array.  A mapping holds its file, and the file holds the
 * pages.  The file's own mode is what keeps a reader's mapping from ever being writable.
 */
#include <linux/anon_inodes.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/vmalloc.h>

#include "array/buffer.h"
#include "dev/op.h"

static unsigned long pages_of(const struct file *file)
{
	return PFN_UP(((const struct kshape_buffer *)file->private_data)->size);
}

static vm_fault_t mapping_fault(struct vm_fault *fault)
{
	struct kshape_buffer *buffer = fault->vma->vm_file->private_data;

	/* mremap() can grow a mapping past the end. */
	if (fault->pgoff >= pages_of(fault->vma->vm_file))
		return VM_FAULT_SIGBUS;
	fault->page = vmalloc_to_page(buffer->data + (fault->pgoff << PAGE_SHIFT));
	get_page(fault->page);
	return 0;
}

static const struct vm_operations_struct mapping_ops = {
	.fault = mapping_fault,
};

static int mapping_mmap(struct file *file, struct vm_area_struct *vma)
{
	if (vma->vm_pgoff > pages_of(file) || vma_pages(vma) > pages_of(file) - vma->vm_pgoff)
		return -ENXIO;
	vma->vm_ops = &mapping_ops;
	return 0;
}

static int mapping_release(struct inode *inode, struct file *file)
{
	kshape_buffer_put(file->private_data);
	return 0;
}

static const struct file_operations mapping_fops = {
	.owner = THIS_MODULE,
	.mmap = mapping_mmap,
	.release = mapping_release,
};

int kshape_op_mmap(struct kshape_request *request)
{
	struct kshape_buffer *buffer = kshape_array_buffer(request->target);
	struct file *file;

	if (!buffer)
		return -EOPNOTSUPP;
	file = anon_inode_getfile("[kshape-array]", &mapping_fops, buffer,
				  request->client->writable ? O_RDWR : O_RDONLY);
	if (!IS_ERR(file))
		refcount_inc(&buffer->refs);
	return kshape_reply_file(request, file);
}
