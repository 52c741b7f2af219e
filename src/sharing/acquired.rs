//! The time in which OpenCL, and not GL, may use shared objects.

use std::panic::Location;

use bytemuck::Pod;
use clgl_core::log;

use super::argument::Argument;
use super::session::{Session, located};
use super::shared::{Access, Route, Shared};
use crate::opencl::{Kernel, Memory};
use crate::{Error, Result};

/// Shared objects in OpenCL's hands. Dropping it releases them to GL.
///
/// ```
/// use clgl_helpers::sharing::{Access, Session};
/// use clgl_helpers::{Buffer, Context, Profile};
///
/// let gl = Context::new(Profile::Gles3)?;
/// let (cl, buffer) = (Session::new(&gl)?, Buffer::new(&gl, &[1, 2])?);
/// let shared = cl.share(&buffer, Access::ReadWrite)?;
/// let acquired = cl.acquire(&[&shared])?;
/// assert_eq!(acquired.read::<i32>(&shared)?, [1, 2]);
/// acquired.write(&shared, &[3, 4])?;
/// acquired.release()?;
/// assert_eq!(buffer.read::<i32>()?, [3, 4]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping it releases the objects at once"]
pub struct Acquired<'a> {
    session: &'a Session,
    objects: Vec<&'a Shared<'a>>,
    caller: &'static Location<'static>,
}

impl Session {
    /// Waits for GL, and hands `objects` to OpenCL until the result is dropped.
    #[track_caller]
    pub fn acquire<'a>(&'a self, objects: &[&'a Shared<'a>]) -> Result<Acquired<'a>> {
        self.gl.run("Session::acquire", |gl| {
            for (index, &shared) in objects.iter().enumerate() {
                let object = shared.object;
                if !std::ptr::eq(shared.session, self) {
                    return Err(Error::invalid(format!("{object} was shared in another session")));
                }
                if shared.acquired.get() || holds(&objects[..index], shared) {
                    return Err(Error::invalid(format!("{object} is acquired twice")));
                }
            }
            gl.finish()?;
            for shared in objects {
                if let Route::Copies(mirror) = &shared.route {
                    mirror.fetch(gl, &self.queue, &shared.memory)?;
                }
            }
            self.queue.acquire(&uncopied(objects))?;
            self.queue.finish()
        })?;
        objects.iter().for_each(|shared| shared.acquired.set(true));
        Ok(Acquired { session: self, objects: objects.to_vec(), caller: Location::caller() })
    }
}

impl Acquired<'_> {
    /// Runs `kernel` over a global `size` of one to three sides, and waits for it.
    ///
    /// The arguments are checked against the kernel's parameters. Its own code is not: like any
    /// OpenCL kernel, it must stay inside its buffers.
    #[track_caller]
    pub fn run(&self, kernel: &Kernel, size: &[usize], arguments: &[&dyn Argument]) -> Result<()> {
        self.run_in_groups(kernel, size, &[], arguments)
    }

    /// Runs `kernel` over a global `size` in work-groups of the size `group`, and waits for it.
    #[track_caller]
    pub fn run_in_groups(
        &self,
        kernel: &Kernel,
        size: &[usize],
        group: &[usize],
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        located(|| {
            for shared in arguments.iter().filter_map(|argument| argument.shared()) {
                self.memory(shared)?;
            }
            let values: Vec<_> = arguments.iter().map(|argument| argument.value()).collect();
            self.session.queue.run_in_groups(kernel, size, group, &values, &[])?.wait()
        })
    }

    /// The contents as OpenCL sees them, an image's in its [`layout`](Shared::layout).
    #[track_caller]
    pub fn read<T: Pod>(&self, shared: &Shared<'_>) -> Result<Vec<T>> {
        self.session.read(self.memory(shared)?)
    }

    /// Replaces the whole contents through OpenCL.
    #[track_caller]
    pub fn write<T: Pod>(&self, shared: &Shared<'_>, data: &[T]) -> Result<()> {
        if shared.access == Access::Read {
            return Err(Error::invalid(format!("{} was shared for reading only", shared.object)));
        }
        self.session.queue.write(self.memory(shared)?, bytemuck::cast_slice(data))
    }

    /// Releases now, and returns the error that a drop could only log.
    #[track_caller]
    pub fn release(mut self) -> Result<()> {
        self.give_back()
    }

    #[track_caller]
    fn memory<'s>(&self, shared: &'s Shared<'_>) -> Result<&'s Memory> {
        match holds(&self.objects, shared) {
            true => Ok(&shared.memory),
            false => {
                Err(Error::invalid(format!("{} is not among the acquired objects", shared.object)))
            }
        }
    }

    #[track_caller]
    fn give_back(&mut self) -> Result<()> {
        let (objects, session) = (std::mem::take(&mut self.objects), self.session);
        if objects.is_empty() {
            return Ok(());
        }
        objects.iter().for_each(|shared| shared.acquired.set(false));
        session.gl.run("Acquired::release", |gl| {
            session.queue.release(&uncopied(&objects))?;
            session.queue.finish()?;
            objects.iter().try_for_each(|shared| match &shared.route {
                Route::Copies(mirror) if shared.access != Access::Read => {
                    mirror.store(gl, &session.queue, &shared.memory)
                }
                _ => Ok(()),
            })
        })
    }
}

impl Drop for Acquired<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.give_back() {
            log!("ERROR: cannot release shared objects: {}", error.at(self.caller));
        }
    }
}

fn holds(objects: &[&Shared<'_>], shared: &Shared<'_>) -> bool {
    objects.iter().any(|held| held.raw() == shared.raw())
}

/// The memory objects that OpenCL acquires and releases.
fn uncopied<'a>(objects: &[&'a Shared<'a>]) -> Vec<&'a Memory> {
    let uncopied = objects.iter().filter(|shared| !matches!(shared.route, Route::Copies(_)));
    uncopied.map(|shared| &shared.memory).collect()
}
