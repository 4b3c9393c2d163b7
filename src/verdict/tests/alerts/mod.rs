mod accepted;
mod causes;
mod culprits;
mod evidence;
mod nights;
mod properties;
mod support;
