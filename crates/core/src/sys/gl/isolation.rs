//! Drawing in a host's context whose state cannot be set aside and put back.

use super::{Gl, NEVER};
use crate::sys::window;
use crate::{Error, Result};

impl Gl {
    /// Runs `draw`, which may use textures, renderbuffers and buffers, but no framebuffer that it
    /// did not make. Where the host's state would spoil it or be spoiled, it gets a second context.
    pub(crate) fn isolated(self, draw: impl FnOnce(Self) -> Result<()> + Send) -> Result<()> {
        let Some(obstacle) = self.obstacle()? else { return draw(self) };
        let refusal = |cause: &str| {
            Error::unavailable(format!("{obstacle}, and no second context is to be had: {cause}"))
        };
        let host = window::Context::current().ok_or_else(|| refusal("no known window system"))?;
        let share = host.handles().prepare_share().map_err(|error| refusal(error.message()))?;
        self.finish()?;
        let in_second_context = move || {
            let _context = share().map_err(|error| refusal(error.message()))?;
            let gl = Self::current()?;
            draw(gl).and_then(|()| gl.finish())
        };
        std::thread::scope(|scope| scope.spawn(in_second_context).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn obstacle(self) -> Result<Option<&'static str>> {
        let is_counting = |(target, desktop, gles)| {
            self.since(desktop, gles)
                && self.query_parameter(target, gl::CURRENT_QUERY).is_ok_and(|it| it != 0)
        };
        let counters = [
            (gl::SAMPLES_PASSED, 15, NEVER),
            (gl::ANY_SAMPLES_PASSED, 33, 30),
            (gl::ANY_SAMPLES_PASSED_CONSERVATIVE, 43, 30),
            (gl::PRIMITIVES_GENERATED, 30, 32),
        ];
        let program = self.integer(gl::CURRENT_PROGRAM)? as u32;
        Ok(if program != 0 && self.program_parameter(program, gl::DELETE_STATUS)? != 0 {
            Some("the current program was deleted, and would go if we used another")
        } else if self.since(40, 30) && self.integer(gl::TRANSFORM_FEEDBACK_ACTIVE)? != 0 {
            Some("transform feedback is active")
        } else if counters.into_iter().any(is_counting) {
            Some("a query is active")
        } else {
            self.is_rendering_conditional()?.then_some("rendering is conditional")
        })
    }

    /// No query tells, but conditional rendering cannot be nested.
    fn is_rendering_conditional(self) -> Result<bool> {
        let has_extension = self.since(0, 30) && self.has_extension("GL_NV_conditional_render");
        if !(self.since(30, NEVER) || has_extension) {
            return Ok(false);
        }
        let target = if self.is_gles() { gl::ANY_SAMPLES_PASSED } else { gl::SAMPLES_PASSED };
        let mut query = 0;
        // SAFETY: each call gets room for one name.
        unsafe {
            if self.since(45, NEVER) {
                self.create_queries(target, 1, &mut query)?;
            } else {
                self.gen_queries(1, &mut query)?;
                self.begin_query(target, query).and_then(|()| self.end_query(target))?;
            }
            let ours = (self.begin_conditional_render(query, gl::QUERY_NO_WAIT))
                .and_then(|()| self.end_conditional_render());
            self.delete_queries(1, &query).map(|()| ours.is_err())
        }
    }
}
