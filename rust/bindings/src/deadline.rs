use openzim_core::deadline;
use pyo3::prelude::*;

#[pyclass(frozen)]
pub struct Deadline(pub deadline::Deadline);

#[pymethods]
impl Deadline {
    #[new]
    fn new(seconds: f64) -> Self {
        Deadline(deadline::Deadline::after(seconds))
    }

    #[getter]
    fn has_passed(&self) -> bool {
        self.0.has_passed()
    }

    #[getter]
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn extend(&self, seconds: f64) {
        self.0.extend(seconds);
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}
